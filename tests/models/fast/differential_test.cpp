// The accelerator against the plain router. tests/accelerator/faults.py plants faults that these
// tests must catch.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <utility>

#include "models/fast/shortcuts.h"
#include "models/fast/stepped_network.h"
#include "sw/topology/hypercube.h"
#include "sw/topology/make_topology.h"
#include "tests/support/networks.h"
#include "tests/support/random_config.h"
#include "tests/support/random_links.h"
#include "tests/support/scripted_run.h"

namespace flitcube {
namespace {

struct Load {
  unsigned packets = 0;
  unsigned longest_flits = 0;
  Cycle window = 1;
  // Such routes make U-turns, and may deadlock.
  bool wanders = false;
  double from_memory = 0;
};

Route random_walk(const Topology& topology, NodeId node, Random& random) {
  Route route;
  for (std::size_t hops = random.below(8); route.size() < hops;) {
    const auto port = static_cast<Port>(random.below(topology.port_count()));
    const auto far = topology.reverse({node, port});
    if (!far) continue;
    route.push_back({port});
    node = far->node;
  }
  return route;
}

std::vector<ScriptedPacket> random_script(const Topology& topology, const Config& config,
                                          const Load& load, Random& random) {
  const PacketFormat format(topology.port_count(), config.router.vcs, config.router.flit_bytes);
  std::vector<ScriptedPacket> script;
  while (script.size() < load.packets) {
    ScriptedPacket packet{random.below(load.window),
                          static_cast<NodeId>(random.below(topology.endpoint_count()))};
    packet.route = load.wanders
                       ? random_walk(topology, packet.source, random)
                       : topology.route(packet.source, random.below(topology.endpoint_count()));
    for (Hop& hop : packet.route) hop.vc_class = static_cast<VcClass>(random.below(4));
    const unsigned header = format.header_flits(packet.route.size());
    if (header + format.placement_flits() >= config.packet_limit_flits()) continue;
    const std::uint32_t flits = random.chance(0.2) ? 0 : random.below(load.longest_flits);
    packet.payload_flits = std::min(flits, config.packet_limit_flits() - header);
    if (random.chance(load.from_memory)) {
      packet.memory_bytes = flits * format.flit_bytes() + random.below(format.flit_bytes());
      const ByteCount last = kMaxImageBytes - std::max(*packet.memory_bytes, 1U);
      packet.offset = one_of<ByteCount>(random, {0, 77, last});
    }
    script.push_back(packet);
  }
  return script;
}

// Runs the script on the accelerator, with and without its tricks, and on plain routers.
ScriptedRun expect_equal(const Topology& topology, Config config,
                         const std::vector<ScriptedPacket>& script, const FabricOptions& options,
                         Cycle stride) {
  const ScriptedRun plain =
      run_script(topology, config, script, options, stride, {make_stepped_network});
  ScriptedRun fast = run_script(topology, config, script, options, stride);
  config.skip = false;
  const ScriptedRun stepped = run_script(topology, config, script, options, stride);
  // GoogleTest would take minutes to align two long texts.
  for (const ScriptedRun* run : {&std::as_const(fast), &stepped}) {
    const std::size_t at = std::ranges::mismatch(run->log, plain.log).in1 - run->log.begin();
    const std::size_t line = run->log.rfind('\n', at) + 1;
    EXPECT_TRUE(run->log == plain.log)
        << "fast:  " << run->log.substr(line, 200) << "\nplain: " << plain.log.substr(line, 200);
  }
  EXPECT_EQ(stepped.verdict.counters.skipped_cycles, 0);
  return fast;
}

// With one, the accelerator keeps no accounts.
unsigned accounts_for(std::uint64_t seed) { return seed % 7 < 2 ? 1 : seed % 7; }

// Routers with allocators skip no period.
Config random_config_without_allocators(Random& random) {
  Config config = random_config(random);
  config.router.vc_allocator = VcAllocator::kCombined;
  config.router.crossbar = Crossbar::kPerVc;
  return config;
}

TEST(Accelerator, EqualsPlainRoutersUnderContention) {
  const std::array topologies{make_topology("cube:3"), make_topology("cube:3"),
                              make_topology("cube:1"), make_topology("bh:2,2,2"),
                              without_links(make_topology("cube:4"), {{0, 1}, {6, 7}})};
  unsigned deadlocks = 0;
  std::uint64_t blocked = 0;
  for (std::uint64_t seed = 0; seed < 400 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Topology& topology = *topologies[random.below(topologies.size())];
    Config config = random_config(random);
    if (seed % 8 != 0 && !settings_without_shortcut(config).empty()) config.router.arbiter = {};
    const Load load{60, 20, one_of<Cycle>(random, {1, 40, 400}), random.chance(0.3),
                    one_of(random, {0.0, 0.0, 0.3})};
    const auto script = random_script(topology, config, load, random);
    const FabricOptions options{.trace = random.chance(0.1),
                                .eject_stall = random.chance(0.1) ? 0.4 : 0,
                                .activity = random.chance(0.5),
                                .energy_events = seed % 3 != 1,
                                .accounts = accounts_for(seed)};
    const auto stride = one_of<Cycle>(random, {kNever, 7, 100});

    const ScriptedRun fast = expect_equal(topology, config, script, options, stride);
    if (seed % 4 == 0) {
      config.engine = Engine::kPins;
      EXPECT_TRUE(fast.log == run_script(topology, config, script, options, stride).log);
    }
    EXPECT_EQ(fast.verdict.failures.size(), fast.verdict.deadlock.empty() ? 0 : 1);
    EXPECT_TRUE(load.wanders || std::ranges::count(fast.delivered, kNever) == 0);
    deadlocks += fast.verdict.deadlock.empty() ? 0 : 1;
    blocked += fast.verdict.counters.blocked_cycles;
  }
  EXPECT_GT(deadlocks, 10);
  EXPECT_GT(blocked, 100'000);
}

// Short buffers leave free virtual channels without credits, where the allocators differ most.
TEST(Accelerator, EqualsPlainRoutersWithAllocators) {
  const Hypercube cube(3);
  for (std::uint64_t seed = 0; seed < 80 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Config config;
    config.router.vcs = 2 + random.below(3);
    config.router.buffer_flits = 1 + random.below(3);
    config.router.head_cycles = random.below(3);
    config.router.ports = one_of(random, {Ports::kAll, Ports::kOne});
    config.router.crossbar = one_of(random, {Crossbar::kPerInput, Crossbar::kPerVc});
    config.router.vc_allocator =
        one_of(random, {VcAllocator::kSpeculative, VcAllocator::kSeparate});
    config.router.arbiter =
        one_of(random, {Arbiter::kRoundRobin, Arbiter::kRoundRobin, Arbiter::kFixed});
    config.link.credit_delay = random.below(4);
    config.router.input_speedup = 1 + random.below(3);
    config.router.vc_matching = one_of(random, {Matching::kOutputFirst, Matching::kInputFirst});
    config.router.switch_matching = one_of(random, {Matching::kOutputFirst, Matching::kInputFirst});
    ASSERT_TRUE(settings_without_shortcut(config).empty());
    const auto script = random_script(cube, config, {150, 4, 20}, random);
    EXPECT_TRUE(
        expect_equal(cube, config, script,
                     {.activity = true, .energy_events = true, .accounts = accounts_for(seed)},
                     kNever)
            .verdict.ok());
  }
}

// A passage counts its waits in 16 bits. Two worms share a link, and a third head is parked.
TEST(Accelerator, EqualsPlainRoutersWhileFlitsWaitLong) {
  Config config;
  config.router.vcs = 2;
  config.router.crossbar = Crossbar::kPerInput;
  const std::vector<ScriptedPacket> script{
      {0, 0, {{0}, {1}}, 70'000}, {0, 1, {{1}}, 70'000}, {9, 3, {{1}, {1}}, 5}};
  const ScriptedRun fast =
      expect_equal(Hypercube(2), config, script, {.activity = true, .accounts = 3}, kNever);
  EXPECT_GT(fast.delivered[2], 2 << 16);
}

TEST(Accelerator, EqualsPlainRoutersWhileItSkipsPeriods) {
  const Hypercube square(2);
  unsigned runs_that_skipped = 0;
  for (std::uint64_t seed = 0; seed < 120 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Config config = random_config_without_allocators(random);
    config.link.cycles = std::min(config.link.cycles, 5U);
    const bool from_memory = random.chance(0.8);
    const Load load{6, from_memory ? 1500U : 9000U, 40, random.chance(0.2), from_memory ? 1.0 : 0};
    auto script = random_script(square, config, load, random);
    script.back().cycle = random.below(load.longest_flits);
    const ScriptedRun fast = expect_equal(
        square, config, script,
        {.activity = true, .energy_events = seed % 4 != 0, .accounts = accounts_for(seed)},
        one_of<Cycle>(random, {kNever, 700}));
    runs_that_skipped += fast.verdict.counters.skipped_cycles > 500 ? 1 : 0;
  }
  EXPECT_GT(runs_that_skipped, 30);
}

TEST(Accelerator, EqualsPlainRoutersOnUnequalLinks) {
  unsigned deadlocks = 0;
  unsigned runs_that_skipped = 0;
  for (std::uint64_t seed = 0; seed < 75 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const bool streams = seed % 3 == 0;
    const auto topology = with_random_links(make_topology(streams ? "cube:2" : "cube:3"), random);
    Config config = random_config(random);
    config.link.cycles = std::min(config.link.cycles, 5U);
    const Load load = streams ? Load{4, 800, 40, false, 1.0}
                              : Load{40, 20, one_of<Cycle>(random, {1, 400}), random.chance(0.4)};
    const auto script = random_script(*topology, config, load, random);
    const FabricOptions options{.trace = random.chance(0.1),
                                .activity = true,
                                .energy_events = seed % 5 != 0,
                                .accounts = accounts_for(seed)};
    const auto stride = one_of<Cycle>(random, {kNever, streams ? 700U : 7U});

    const ScriptedRun fast = expect_equal(*topology, config, script, options, stride);
    if (seed % 10 == 1) {
      config.engine = Engine::kPins;
      EXPECT_TRUE(fast.log == run_script(*topology, config, script, options, stride).log);
    }
    EXPECT_EQ(fast.verdict.failures.size(), fast.verdict.deadlock.empty() ? 0 : 1);
    EXPECT_TRUE(load.wanders || std::ranges::count(fast.delivered, kNever) == 0);
    deadlocks += fast.verdict.deadlock.empty() ? 0 : 1;
    runs_that_skipped += fast.verdict.counters.skipped_cycles > 500 ? 1 : 0;
  }
  EXPECT_GT(deadlocks, 0);
  EXPECT_GT(runs_that_skipped, 0);
}

TEST(Accelerator, EqualsPlainRoutersOnSwitches) {
  unsigned runs_that_skipped = 0;
  for (std::uint64_t seed = 0; seed < 120 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    auto topology = random_switched_graph(random);
    if (random.chance(0.4)) topology = with_random_links(std::move(topology), random);
    Config config = random_config(random);
    config.link.cycles = std::min(config.link.cycles, 5U);
    const bool streams = seed % 4 == 0;
    const Load load = streams ? Load{3, 600, 40, false, 1.0}
                              : Load{30, 20, one_of<Cycle>(random, {1, 200}), false, 0.2};
    const auto script = random_script(*topology, config, load, random);
    const FabricOptions options{.trace = random.chance(0.1),
                                .eject_stall = random.chance(0.1) ? 0.4 : 0,
                                .activity = true,
                                .energy_events = seed % 5 != 0,
                                .accounts = accounts_for(seed)};
    const auto stride = one_of<Cycle>(random, {kNever, streams ? 700U : 7U});

    const ScriptedRun fast = expect_equal(*topology, config, script, options, stride);
    if (seed % 6 == 1) {
      config.engine = Engine::kPins;
      EXPECT_TRUE(fast.log == run_script(*topology, config, script, options, stride).log);
    }
    EXPECT_TRUE(fast.verdict.ok()) << fast.log;
    EXPECT_EQ(std::ranges::count(fast.delivered, kNever), 0);
    runs_that_skipped += fast.verdict.counters.skipped_cycles > 300 ? 1 : 0;
  }
  EXPECT_GT(runs_that_skipped, 1);
}

// A fabric that outgrows the cache is visited region by region.
TEST(Accelerator, EqualsPlainRoutersOnANineCubeAtHighLoad) {
  const Hypercube cube(9);
  for (std::uint64_t seed = 0; seed < 6 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Config config = random_config_without_allocators(random);
    config.router.vcs = seed % 2 == 0 ? 1 : std::min(config.router.vcs, 4U);
    config.router.head_cycles = 0;
    config.router.vc_release = VcRelease::kTail;
    config.link.cycles = std::min(config.link.cycles, 2U);
    config.router.buffer_flits = std::max(config.router.buffer_flits, 4U);
    const unsigned packets = config.router.ports == Ports::kAll ? 12'000 : 3'000;
    const auto script = random_script(cube, config, {packets, 8, 20}, random);
    const ScriptedRun fast =
        expect_equal(cube, config, script, {.activity = true, .accounts = accounts_for(seed)}, 50);
    EXPECT_TRUE(fast.verdict.ok());
    EXPECT_GT(fast.verdict.counters.blocked_cycles, packets);
  }
}

// And worm by worm, while no head moves.
TEST(Accelerator, EqualsPlainRoutersOnANineCubeOfLongWorms) {
  const Hypercube cube(9);
  Random random(1);
  const auto script = random_script(cube, {}, {.packets = 100, .longest_flits = 600}, random);
  EXPECT_TRUE(expect_equal(cube, {}, script, {.activity = true}, 90).verdict.ok());
}

TEST(Engines, CrossAnIdleEraAtOnce) {
  for (const Engine engine : {Engine::kFast, Engine::kPins}) {
    const ScriptedRun run =
        run_script(Hypercube(1), {.engine = engine}, {{0, 0, {{0}}, 1}, {kMaxCycle, 0, {{0}}, 1}});
    EXPECT_EQ(run.delivered[1] - kMaxCycle, run.delivered[0]);
  }
}

// The second packet waits for the first across the moment at which the tick counter is rewound.
TEST(Engines, KeepTimeOverMillionsOfSteppedCycles) {
  Config config;
  config.router.buffer_flits = 1;
  const Hop port0{0, VcClass::kFirst}, port1{1, VcClass::kFirst};
  const std::vector<ScriptedPacket> script{{0, 0, {port0, port1}, 1'100'000}, {9, 1, {port1}, 5}};
  for (const unsigned vcs : {1, 2}) {
    config.router.vcs = vcs;
    config.skip = true;
    const ScriptedRun skipped = run_script(Hypercube(2), config, script);
    config.skip = false;
    EXPECT_GT(skipped.delivered[1], 4'400'000);
    EXPECT_EQ(skipped.log, run_script(Hypercube(2), config, script).log);
  }
}

}  // namespace
}  // namespace flitcube
