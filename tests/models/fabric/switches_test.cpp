#include <gtest/gtest.h>

#include "sw/topology/link_table.h"
#include "sw/topology/switched_graph.h"
#include "tests/support/random_config.h"
#include "tests/support/refusal.h"
#include "tests/support/scripted_run.h"

namespace flitcube {
namespace {

// Endpoints 0 and 1 are on switch 4, and 2 and 3 on switch 5.
std::unique_ptr<Topology> two_switches() {
  return make_switched_graph("pair", {{0, 4}, {1, 4}, {2, 5}, {3, 5}, {4, 5}}, {4, {0, 1, 2, 3}});
}

ScriptedRun send_one(const Topology& topology, const Config& config, NodeId target) {
  ScriptedRun run = run_script(topology, config, {{0, 0, topology.route(0, target), 11}});
  EXPECT_TRUE(run.verdict.ok()) << run.log;
  return run;
}

TEST(PluggedEndpoint, IsTimedLikeANodeWithARouterOfItsOwn) {
  const auto plugged = two_switches();
  const auto own = make_topology("cube:3");
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    Random random(seed);
    Config config = random_config(random);
    config.router.flit_bytes = 4;
    config.router.ports = Ports::kOne;
    config.router.buffer_flits = config.router.buffers_whole_packets() ? 12 : 1 + random.below(8);
    config.node.max_packet_flits = 0;
    config.engine = seed % 6 == 0 ? Engine::kPins : Engine::kFast;
    const ScriptedRun across = send_one(*plugged, config, 2);
    EXPECT_EQ(across.delivered, send_one(*own, config, 1).delivered) << seed;
    EXPECT_EQ(across.verdict.counters.flit_hops, 12U);
    EXPECT_EQ(send_one(*plugged, config, 0).delivered, send_one(*own, config, 0).delivered) << seed;
    config.node.loopback = Loopback::kRouter;
    EXPECT_EQ(send_one(*plugged, config, 1).delivered, send_one(*own, config, 0).delivered) << seed;
  }
}

TEST(PluggedEndpoint, HasChannelsOfItsOwn) {
  const auto network = two_switches();
  const ScriptedRun run = run_script(
      *network, {}, {{0, 0, network->route(0, 1), 50}, {0, 1, network->route(1, 0), 50}});
  EXPECT_EQ(run.delivered, (std::vector<Cycle>{53, 53}));
  EXPECT_EQ(run.verdict.counters.flit_hops, 0U);
}

TEST(PluggedEndpoint, TakesItsLinksDelayInAndOut) {
  auto network = two_switches();
  const Cycle usual = send_one(*network, {}, 2).delivered[0];
  LinkTable links(*network);
  links[{0, 0}].cycles = 2;
  links[network->reverse({2, 0}).value()].cycles = 3;
  network = with_link_traits(std::move(network), links);
  EXPECT_EQ(send_one(*network, {}, 2).delivered[0], usual + 1 + 2);
}

TEST(Switch, NeitherSendsNorReceives) {
  const auto network = two_switches();
  Fabric fabric(*network, {});
  Workload owner;
  EXPECT_REFUSED(fabric.inject(owner, {4, 0, network->route(4, 0)}), "node 4 is a switch");
  EXPECT_REFUSED(fabric.inject(owner, {0, 5, network->route(0, 5)}), "node 5 is a switch");
}

TEST(Torus, WithClassesNeedsTwoVirtualChannels) {
  EXPECT_REFUSED(Fabric(*make_topology("torus:8", 2), {}), "set router.vcs to 2 or more");
}

}  // namespace
}  // namespace flitcube
