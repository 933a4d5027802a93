#include "models/node/machine.h"

#include <gmock/gmock.h>
#include <malloc.h>

#include <optional>

#include "models/config/timing.h"
#include "sw/base/input_error.h"
#include "sw/firmware/transport/transport_program.h"
#include "sw/topology/kinds/hypercube.h"
#include "tests/support/random_config.h"

namespace flitcube {
namespace {

struct Listener : Program {
  void on_start(Hal& hal) override { hal.receive_into(0, hal.memory().size()); }
  void on_received(Hal& hal, ByteCount /*offset*/, ByteCount bytes) override {
    received += bytes;
    hal.signal_done();
  }
  ByteCount received = 0;
};

// Node 0 holds the bytes 1, 2, 3 and so on, and the node `hops` away listens.
class TwoNodes {
 public:
  TwoNodes(const Config& config, unsigned hops, ByteCount bytes)
      : target((1U << hops) - 1),
        fabric(cube, config),
        machine(fabric, {{0, &sender, bytes}, {target, &listener, bytes}}) {
    for (ByteCount byte = 0; byte < bytes; ++byte) machine.memory(0)[byte] = byte % 251 + 1;
  }

  void send(const Route& route, ByteCount bytes, ByteCount offset = 0) {
    std::vector<std::uint8_t> header(fabric.format().header_bytes(route.size()));
    machine.hal(0).send({fabric.format().write_header(route, header), 0, bytes, offset});
  }

  const Hypercube cube{4};
  const NodeId target;
  Listener sender;
  Listener listener;
  Fabric fabric;
  Machine machine;
};

TEST(Machine, MovesBytesWithinThePlannersBound) {
  for (std::uint64_t seed = 0; seed < 1500; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Config config = random_config(random);
    config.node.startup_cycles = one_of<Cycle>(random, {0, 17});
    const unsigned hops = 1 + random.below(4);
    const ByteCount bytes = 1 + random.below(one_of(random, {10, 300, 3000}));
    TwoNodes nodes(config, hops, bytes);
    Route route = nodes.cube.route(0, nodes.target);
    for (Hop& hop : route) hop.vc_class = VcClass::kFirst;
    nodes.send(route, bytes);

    ASSERT_EQ(nodes.fabric.run(), RunEnd::kIdle);
    ASSERT_EQ(nodes.listener.received, bytes);
    ASSERT_TRUE(std::ranges::equal(nodes.machine.memory(0), nodes.machine.memory(nodes.target)));
    ASSERT_EQ(nodes.fabric.counters().blocked_cycles, 0);
    ASSERT_LE(nodes.machine.last_signal(),
              transfer_cycles_at_most(config, nodes.fabric.format(), hops, bytes));
  }
}

TEST(Machine, ReportsBytesOutsideTheReceiveBuffer) {
  TwoNodes nodes({}, 1, 16);
  nodes.send({{0}}, 16, 4);
  nodes.fabric.run();
  EXPECT_THAT(nodes.machine.errors(),
              testing::ElementsAre("node 1 received bytes for offset 16, outside its buffer"));
}

TEST(Machine, FailsTheRunForBytesThatFindNoProgram) {
  for (const Engine engine : {Engine::kFast, Engine::kPins}) {
    TwoNodes nodes({.engine = engine}, 1, 16);
    Listener stranger;
    const Machine other(nodes.fabric, {{2, &stranger, 16}});
    nodes.send({{1}}, 16);
    EXPECT_EQ(nodes.fabric.run(), RunEnd::kFailed);
    EXPECT_THAT(nodes.fabric.errors(),
                testing::ElementsAre(testing::EndsWith("found no program there")));
    EXPECT_EQ(stranger.received, 0);
  }
}

// Sends the first half of its memory along `route` when it starts, and receives into the second.
struct Talker : Program {
  void on_start(Hal& hal) override {
    const ByteCount half = hal.memory().size() / 2;
    hal.receive_into(half, half);
    std::array<std::uint8_t, 16> header{};
    if (!route.empty()) hal.send({hal.format().write_header(route, header), 0, half});
    hal.start_timer(kMaxCycle / 2);
  }
  void on_received_from(Hal& hal, NodeId source, ByteCount /*offset*/,
                        ByteCount /*bytes*/) override {
    heard_from = source;
    hal.signal_done();
  }
  void on_timer(Hal& /*hal*/) override { ++rings; }

  Route route;
  std::optional<NodeId> heard_from;
  int rings = 0;
};

// Node `source` sends `bytes` of `fill` to node 3 of a square.
struct Conversation {
  Conversation(Fabric& fabric, NodeId source, ByteCount bytes, std::uint8_t fill,
               Account account = 0)
      : machine(fabric, {{source, &speaker, 2 * bytes}, {3, &hearer, 2 * bytes}}, nullptr,
                account) {
    speaker.route = fabric.topology().route(source, 3);
    std::ranges::fill(machine.memory(source), fill);
  }

  Talker speaker;
  Talker hearer;
  Machine machine;
};

TEST(Machine, SharesNodesWithOthersAndHearsOnlyItsOwnPrograms) {
  const Hypercube square(2);
  for (const Engine engine : {Engine::kFast, Engine::kPins}) {
    Config config{.engine = engine};
    config.router.vcs = 2;
    Fabric fabric(square, config, {.accounts = 3});
    std::array talks{Conversation(fabric, 0, 4000, 10, 0), Conversation(fabric, 1, 4000, 11, 1),
                     Conversation(fabric, 0, 4000, 12, 2)};
    EXPECT_EQ(fabric.run(100'000), RunEnd::kReachedCycle);
    for (Account index = 0; index < 3; ++index) {
      Conversation& talk = talks[index];
      EXPECT_EQ(talk.hearer.heard_from, index % 2);
      EXPECT_EQ(talk.machine.signals(), 1);
      EXPECT_EQ(std::ranges::count(talk.machine.memory(3), 10 + index), 4000);
      EXPECT_EQ(fabric.counters(index).flit_hops, (2 - index % 2) * fabric.counters(1).flit_hops);
    }
  }
}

// Replaces its conversation whenever that has ended.
struct Churn : Workload {
  explicit Churn(Fabric& on) : fabric(on) { fabric.wake_at(0, *this); }
  void on_wake(Cycle now) override {
    if (talk && talk->hearer.heard_from && talk->hearer.rings == 0) ++completed;
    talk.emplace(fabric, 0, 8, 1);
    fabric.wake_at(now + 100, *this);
  }

  Fabric& fabric;
  std::optional<Conversation> talk;
  int completed = 0;
};

TEST(Machine, ComesAndGoesDuringARunAndLeavesNothingBehind) {
  const Hypercube square(2);
  Fabric fabric(square, {});
  // The timers that are cancelled lie behind this alarm.
  Workload sleeper;
  fabric.wake_at(1'000'000, sleeper);
  Churn churn(fabric);
  fabric.run(10'001);
  const std::size_t before = mallinfo2().uordblks;
  fabric.run(500'001);
  EXPECT_EQ(churn.completed, 5000);
  EXPECT_LT(mallinfo2().uordblks, before + 10'000);
}

TEST(Machine, TakesItsTimersWithIt) {
  const Hypercube square(2);
  Fabric fabric(square, {});
  std::optional<Conversation> talk(std::in_place, fabric, 0, 8, 1);
  fabric.run(100);
  talk.reset();
  EXPECT_EQ(fabric.run(), RunEnd::kIdle);
  EXPECT_LT(fabric.now(), 200);
}

TEST(Machine, DoesNotGrowWithItsSends) {
  TwoNodes nodes({}, 1, 4);
  const auto heap_after = [&](int sends) {
    for (; sends > 0; --sends) {
      nodes.send({{0}}, 4);
      nodes.fabric.run();
    }
    return mallinfo2().uordblks + mallinfo2().hblkhd;
  };
  const std::size_t before = heap_after(1000);
  EXPECT_LT(heap_after(20'000), before + 10'000);
  EXPECT_EQ(nodes.listener.received, 4 * 21'000);
}

TEST(Machine, RefusesWhatFirmwareCannotDo) {
  TwoNodes nodes({}, 1, 16);
  EXPECT_THROW(nodes.send({{0}}, 17), InputError);
  EXPECT_THROW(nodes.machine.hal(0).send({{}, 0, 4}), InputError);
  EXPECT_THROW(nodes.machine.hal(0).copy(8, 0, 9), InputError);
  EXPECT_THROW(nodes.machine.hal(2), InputError);
  EXPECT_THROW(nodes.machine.hal(0).start_timer(kNever), InputError);
  EXPECT_THROW(nodes.machine.command(0, 16, std::vector<std::uint8_t>{1}), InputError);
}

// Each byte of a command sets the timer, or if it is 0 stops it.
struct AlarmClock : Program {
  void on_command(Hal& hal, Address address, ByteCount bytes) override {
    for (const std::uint8_t delay : hal.memory().subspan(address, bytes)) {
      delay != 0 ? hal.start_timer(delay) : hal.stop_timer();
    }
  }
  void on_timer(Hal& hal) override { rang.push_back(hal.read_clock()); }
  std::vector<Cycle> rang;
};

TEST(Machine, GivesFirmwareCommandsAClockAndOneTimer) {
  const Hypercube cube(1);
  Fabric fabric(cube, {});
  AlarmClock program;
  Machine machine(fabric, {{1, &program, 8}});
  machine.command(1, 3, std::vector<std::uint8_t>{50, 200});
  fabric.run();
  const Cycle start = fabric.now();
  machine.command(1, 0, std::vector<std::uint8_t>{9});
  fabric.run();
  machine.command(1, 6, std::vector<std::uint8_t>{5, 0});
  fabric.run();
  EXPECT_THAT(program.rang, testing::ElementsAre(200, start + 9));
}

TEST(Machine, RunsNoLongerForATimerThatWasStoppedOrReplaced) {
  const auto end_of = [](const std::vector<std::uint8_t>& settings, Engine engine) {
    const Hypercube cube(1);
    Fabric fabric(cube, {.engine = engine});
    AlarmClock program;
    Machine machine(fabric, {{1, &program, 8}});
    machine.command(1, 0, settings);
    EXPECT_EQ(fabric.run(), RunEnd::kIdle);
    return fabric.now();
  };
  Random random(1);
  for (int trial = 0; trial < 40; ++trial) {
    std::vector<std::uint8_t> settings(2 + random.below(6));
    for (std::uint8_t& delay : settings) delay = random.below(3) == 0 ? 0 : random.below(256);
    const Engine engine = one_of(random, {Engine::kFast, Engine::kPins});
    EXPECT_EQ(end_of(settings, engine), end_of({settings.back()}, engine));
  }
}

TEST(TransportProgram, GivesItsProgramTheClockAndATimer) {
  const Hypercube cube(1);
  Fabric fabric(cube, {});
  AlarmClock program;
  TransportProgram transport(program);
  Machine machine(fabric, {{1, &transport, 1024}});
  machine.command(1, 0, std::vector<std::uint8_t>{50, 200});
  fabric.run();
  const Cycle start = fabric.now();
  machine.command(1, 0, std::vector<std::uint8_t>{9});
  fabric.run();
  machine.command(1, 0, std::vector<std::uint8_t>{90, 0});
  fabric.run();
  EXPECT_THAT(program.rang, testing::ElementsAre(200, start + 9));
  EXPECT_LT(fabric.now(), start + 90);
}

}  // namespace
}  // namespace flitcube
