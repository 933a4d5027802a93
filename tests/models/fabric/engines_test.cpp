#include <gtest/gtest.h>

#include <algorithm>

#include "sw/topology/hypercube.h"
#include "tests/support/random_config.h"
#include "tests/support/scripted_run.h"

namespace flitcube {
namespace {

// Wandering routes make U-turns, and may deadlock.
std::vector<ScriptedPacket> random_script(const Topology& cube, const Config& config,
                                          Random& random, unsigned packets, unsigned longest,
                                          bool wandering) {
  const PacketFormat format(cube.port_count(), config.router.vcs, config.router.flit_bytes);
  const Cycle window = one_of<Cycle>(random, {1, 40, 400});
  std::vector<ScriptedPacket> script(packets);
  for (ScriptedPacket& packet : script) {
    packet.cycle = random.below(window);
    packet.source = random.below(cube.node_count());
    packet.route = cube.route(packet.source, random.below(cube.node_count()));
    if (wandering) packet.route.resize(random.below(8));
    for (Hop& hop : packet.route) {
      if (wandering) hop.port = random.below(cube.port_count());
      hop.vc_class = static_cast<VcClass>(random.below(4));
    }
    packet.payload_flits = std::min<std::uint64_t>(
        random.chance(0.2) ? 0 : random.below(longest),
        config.packet_limit_flits() - format.header_flits(packet.route.size()));
  }
  return script;
}

Config without_skipping(Config config) {
  config.skip = false;
  return config;
}

TEST(Engines, AgreeOnEveryCycleUnderContention) {
  const Hypercube cube(3);
  unsigned deadlocks = 0;
  std::uint64_t blocked = 0;
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Config config = random_config(random);
    const bool wandering = random.chance(0.3);
    const auto script = random_script(cube, config, random, 60, 20, wandering);
    const FabricOptions options{.trace = random.chance(0.1),
                                .eject_stall = random.chance(0.1) ? 0.4 : 0};
    const Cycle stride = one_of<Cycle>(random, {kNever, 7, 100});

    const ScriptedRun fast = run_script(cube, config, script, options, stride);
    ASSERT_EQ(fast.log, run_script(cube, without_skipping(config), script, options, stride).log);
    config.engine = Engine::kPins;
    ASSERT_EQ(fast.log, run_script(cube, config, script, options, stride).log);

    ASSERT_EQ(fast.verdict.failures.size(), fast.verdict.deadlock.empty() ? 0 : 1) << fast.log;
    ASSERT_TRUE(wandering || fast.verdict.ok()) << fast.log;
    deadlocks += fast.verdict.deadlock.empty() ? 0 : 1;
    blocked += fast.verdict.counters.blocked_cycles;
  }
  EXPECT_GT(deadlocks, 10);
  EXPECT_GT(blocked, 100'000);
}

TEST(Skipping, EqualsSteppingForLongPacketsThatMeet) {
  const Hypercube cube(3);
  unsigned runs_that_skipped = 0;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Config config = random_config(random);
    auto script = random_script(cube, config, random, 6, 9000, random.chance(0.2));
    script.back().cycle = random.below(9000);
    const Cycle stride = one_of<Cycle>(random, {kNever, 1500});
    const ScriptedRun fast = run_script(cube, config, script, {}, stride);
    const ScriptedRun stepped = run_script(cube, without_skipping(config), script, {}, stride);
    ASSERT_EQ(fast.log, stepped.log);
    ASSERT_EQ(stepped.verdict.counters.skipped_cycles, 0);
    runs_that_skipped += fast.verdict.counters.skipped_cycles > 1000 ? 1 : 0;
  }
  EXPECT_GT(runs_that_skipped, 50);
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
  const std::vector<ScriptedPacket> script{{0, 0, {{0}, {1}}, 1'100'000}, {9, 1, {{1}}, 5}};
  const ScriptedRun stepped = run_script(Hypercube(2), without_skipping(config), script);
  EXPECT_GT(stepped.delivered[1], 4'400'000);
  EXPECT_EQ(stepped.log, run_script(Hypercube(2), config, script).log);
}

}  // namespace
}  // namespace flitcube
