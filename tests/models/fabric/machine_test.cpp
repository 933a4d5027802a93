#include "models/node/machine.h"

#include <gmock/gmock.h>

#include "models/config/timing.h"
#include "sw/base/input_error.h"
#include "sw/firmware/transport/transport_program.h"
#include "sw/topology/hypercube.h"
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
