#include <gmock/gmock.h>

#include <array>
#include <set>

#include "sw/routing/routing.h"
#include "sw/topology/channel_dependencies.h"
#include "sw/topology/make_topology.h"
#include "tests/support/networks.h"
#include "tests/support/refusal.h"
#include "tests/sw/routing/graphs.h"

namespace flitcube {
namespace {

// The sources' queues are made up, so that a policy that adapts takes every kind of route.
TEST(RoutingPolicies, ReachTheTargetAndCannotDeadlock) {
  constexpr unsigned kVcs = 2;
  Random random(1);
  const std::array<std::unique_ptr<Topology>, 5> topologies{
      make_topology("cube:4"), make_topology("bh:3,2,2"), make_topology("mesh:4x3"),
      with_random_failures("cube:4", 3, random),
      std::make_unique<TestGraph>(fat_tree_links(2), 16)};
  const auto any_queue = [&](Channel) { return SendQueue{random.below(1000)}; };
  for (const RoutingPolicy& policy : routing_policies()) {
    if (policy.name == kAdaptiveRouting) continue;
    for (const auto& topology : topologies) {
      const auto routing =
          policy.make({.topology = *topology, .vcs = kVcs, .send_queue = any_queue});
      ChannelDependencies dependencies(*topology, kVcs);
      for (unsigned packet = 0; packet < 5000; ++packet) {
        const auto source = static_cast<NodeId>(random.below(topology->endpoint_count()));
        const auto target = static_cast<NodeId>(random.below(topology->endpoint_count()));
        Route route;
        routing->append_route(source, target, random, route);
        ASSERT_EQ(topology->nodes_on(source, route).back(), target) << policy.name;
        dependencies.add(source, route);
      }
      EXPECT_FALSE(dependencies.cycle()) << policy.name << " on " << topology->name();
    }
  }
}

TEST(Valiant, RefusesATorus) {
  EXPECT_REFUSED(routing_policy("valiant").make({*make_topology("torus:4x4", 8), 8}),
                 "four classes");
}

TEST(Valiant, TurnsAtASwitchAndSpreadsOverThemAll) {
  const TestGraph tree(fat_tree_links(2), 16);
  const auto valiant = routing_policy("valiant").make({tree, 2});
  Random random(1);
  std::set<NodeId> visited;
  for (unsigned packet = 0; packet < 2000; ++packet) {
    Route route;
    valiant->append_route(packet % 16, (packet + 5) % 16, random, route);
    const std::vector<NodeId> nodes = tree.nodes_on(packet % 16, route);
    visited.insert(nodes.begin() + 1, nodes.end() - 1);
  }
  EXPECT_EQ(*visited.begin(), tree.endpoint_count());
  EXPECT_EQ(visited.size(), tree.node_count() - tree.endpoint_count());
}

TEST(Ugal, LeavesByAShorterQueueOnlyIfItsSourceStalls) {
  const auto cube = make_topology("cube:4");
  const auto detours_with = [&](Cycle stalled_cycles) {
    const auto queue = [&](Channel hop) {
      return SendQueue{hop.port == 2 ? 10'000U : 0, 100, stalled_cycles};
    };
    const auto ugal = routing_policy("ugal").make({*cube, 2, {}, 1, queue});
    Random random(1);
    unsigned detours = 0;
    for (NodeId source = 0; source < 16; ++source) {
      Route route;
      ugal->append_route(source, source ^ 4, random, route);
      detours += route.size() > 1 ? 1 : 0;
    }
    return detours;
  };
  EXPECT_EQ(detours_with(0), 0U);
  EXPECT_GT(detours_with(50), 8U);
}

TEST(RoutingPolicies, ThatNeedBothClassesRefuseOneVirtualChannel) {
  const auto cube = make_topology("cube:3");
  for (const RoutingPolicy& policy : routing_policies()) {
    if (policy.name == kAdaptiveRouting) continue;
    if (policy.needs_vc_classes) {
      EXPECT_REFUSED(policy.make({*cube, 1}), "router.vcs");
    } else {
      EXPECT_NE(policy.make({*cube, 1}), nullptr);
    }
  }
}

TEST(Dor, KeepsToTheClassThatItIsGiven) {
  const auto cube = make_topology("cube:3");
  Random random(1);
  Route route;
  routing_policy("dor").make({*cube, 2, VcClass::kUpper})->append_route(0, 5, random, route);
  EXPECT_EQ(route, (Route{{0, VcClass::kUpper}, {2, VcClass::kUpper}}));
}

}  // namespace
}  // namespace flitcube
