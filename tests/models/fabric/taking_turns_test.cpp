// No head of the default router waits for as long as other traffic lasts.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>

#include "sw/topology/kinds/hypercube.h"
#include "sw/topology/link_table.h"
#include "tests/support/random_config.h"
#include "tests/support/scripted_run.h"

namespace flitcube {
namespace {

// The link from 8 to 24 is narrow, so the buffers before it fill.
std::unique_ptr<Topology> cube_with_a_bottleneck(unsigned cycles_per_flit) {
  auto cube = std::make_unique<Hypercube>(5);
  LinkTable links(*cube);
  links[{8, 4}].cycles_per_flit = cycles_per_flit;
  return with_link_traits(std::move(cube), std::move(links));
}

// From the neighbour of node 0 in `dimension`, over the link from 0 to 8, and perhaps on to 24.
ScriptedPacket through_node_0(Cycle cycle, Port dimension, VcClass vc_class, bool goes_on,
                              std::uint32_t payload_flits) {
  Route route{{dimension, vc_class}, {3, vc_class}};
  if (goes_on) route.push_back({4, vc_class});
  return {cycle, 1U << dimension, route, payload_flits};
}

Cycle latency_of_last(const Topology& topology, const Config& config,
                      const std::vector<ScriptedPacket>& script) {
  const ScriptedRun run = run_script(topology, config, script);
  EXPECT_TRUE(run.verdict.ok());
  return run.delivered.back() - script.back().cycle;
}

// A short packet from `dimension` meets a flow that hogs the first virtual channel. Beside `other`,
// it may lose that channel once more: to a packet of 17 flits, at 4 cycles each.
void expect_little_delay_from(const ScriptedPacket& other, Port dimension) {
  const auto cube = cube_with_a_bottleneck(4);
  std::vector script(120, through_node_0(0, 1, VcClass::kFirst, true, 16));
  script.push_back(through_node_0(100, dimension, VcClass::kFirst, false, 2));
  std::vector beside_other = script;
  beside_other.insert(beside_other.begin(), other);
  for (const Engine engine : {Engine::kFast, Engine::kPins}) {
    const Config config{.router = {.vcs = 2}, .engine = engine};
    EXPECT_EQ(latency_of_last(*cube, config, script), 85);
    EXPECT_LE(latency_of_last(*cube, config, beside_other), 85 + 17 * 4 + 1);
  }
}

// The long packet keeps the round robin just before the flow's input.
TEST(Heads, TakeTurnsWhileAnotherChannelMovesTheArbiterOn) {
  ScriptedPacket long_packet = through_node_0(0, 0, VcClass::kUpper, false, 16384);
  long_packet.route.push_back({1, VcClass::kUpper});
  expect_little_delay_from(long_packet, 2);
}

TEST(Heads, DoNotWaitForAnotherClassToBeEjected) {
  expect_little_delay_from(through_node_0(0, 2, VcClass::kUpper, false, 8192), 0);
}

// Whether the last packet, which joins three steady flows, takes longer when they last longer.
bool waits_for_the_flows_to_end(std::uint64_t seed, Arbiter arbiter) {
  Random random(seed);
  const auto cube = cube_with_a_bottleneck(1 + random.below(4));
  Config config{{.buffer_flits = one_of(random, {2U, 4U, 8U}),
                 .vcs = one_of(random, {2U, 2U, 3U, 4U}),
                 .arbiter = arbiter,
                 .ports = one_of(random, {Ports::kAll, Ports::kOne})}};
  std::array<Port, 4> inputs{0, 1, 2, 4};
  std::rotate(inputs.begin(), inputs.begin() + random.below(4), inputs.end());
  std::vector<ScriptedPacket> kinds;
  kinds.reserve(inputs.size());
  for (const Port input : inputs) {
    kinds.push_back(through_node_0(0, input, static_cast<VcClass>(random.below(4)),
                                   random.chance(0.5), one_of(random, {0U, 1U, 3U, 9U})));
  }
  const auto latency = [&](std::uint32_t flits_a_flow) {
    std::vector<ScriptedPacket> script;
    for (unsigned flow = 0; flow < 3; ++flow) {
      script.insert(script.end(), flits_a_flow / (kinds[flow].payload_flits + 1), kinds[flow]);
    }
    script.push_back(kinds[3]);
    script.back().cycle = 50;
    return latency_of_last(*cube, config, script);
  };
  return latency(400) != latency(800);
}

TEST(Heads, NeverWaitForOtherFlowsToEndWhateverTheirClasses) {
  unsigned starved_by_fixed_priority = 0;
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    EXPECT_FALSE(waits_for_the_flows_to_end(seed, Arbiter::kRoundRobin)) << seed;
    if (seed < 30) starved_by_fixed_priority += waits_for_the_flows_to_end(seed, Arbiter::kFixed);
  }
  EXPECT_GT(starved_by_fixed_priority, 3);
}

}  // namespace
}  // namespace flitcube
