#include <gmock/gmock.h>

#include "sw/routing/routing.h"
#include "sw/topology/channel_dependencies.h"
#include "sw/topology/make_topology.h"
#include "tests/support/refusal.h"

namespace flitcube {
namespace {

TEST(RoutingPolicies, ReachTheTargetAndCannotDeadlock) {
  constexpr unsigned kVcs = 2;
  for (const RoutingPolicy& policy : routing_policies()) {
    for (const char* name : {"cube:4", "bh:3,2,2"}) {
      const auto topology = make_topology(name);
      const auto routing = policy.make({*topology, kVcs});
      ChannelDependencies dependencies(*topology, kVcs);
      Random random(1);
      for (unsigned packet = 0; packet < 5000; ++packet) {
        const auto source = static_cast<NodeId>(random.below(topology->node_count()));
        const auto target = static_cast<NodeId>(random.below(topology->node_count()));
        Route route;
        routing->append_route(source, target, random, route);
        ASSERT_EQ(topology->nodes_on(source, route).back(), target) << policy.name;
        dependencies.add(source, route);
      }
      EXPECT_FALSE(dependencies.cycle()) << policy.name << " on " << name;
    }
  }
}

TEST(RoutingPolicies, ThatNeedBothClassesRefuseOneVirtualChannel) {
  const auto cube = make_topology("cube:3");
  for (const RoutingPolicy& policy : routing_policies()) {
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
