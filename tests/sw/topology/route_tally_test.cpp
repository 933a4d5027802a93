#include "sw/topology/route_tally.h"

#include <gtest/gtest.h>

#include "sw/topology/channel_dependencies.h"
#include "sw/topology/endpoints.h"
#include "tests/support/networks.h"

namespace flitcube {
namespace {

Route random_walk(const ChannelTable& wiring, NodeId node, unsigned hops, Random& random) {
  Route route;
  while (route.size() < hops) {
    const auto port = static_cast<Port>(random.below(wiring.port_count()));
    if (!wiring.works(wiring.id(node, port))) continue;
    route.push_back({port, random.chance(0.8) ? VcClass::kLower : VcClass::kUpper});
    node = wiring.far_node(wiring.id(node, port));
  }
  return route;
}

// On so small a network they often end in equal hops, from the same node or from another.
TEST(RouteTally, CountsAnyWalksAsIfItFollowedEachToItsEnd) {
  const ChannelTable wiring(*make_topology("torus:3"));
  Random random(1);
  RouteTally tally(wiring);
  std::vector<std::uint64_t> loads(wiring.id_count());
  for (int count = 0; count < 3000; ++count) {
    const NodeId source = random.below(wiring.node_count());
    const Route route = random_walk(wiring, source, random.below(6), random);
    tally.add(source, route);
    wiring.for_each_hop(source, route, [&](ChannelId id) { ++loads[id]; });
    ASSERT_EQ(tally.loads(), loads) << count;
  }
}

TEST(RouteTally, WalksAboutOneHopOfEachRouteOnALine) {
  const auto line = make_topology("mesh:100");
  const ChannelTable wiring(*line);
  RouteTally tally(wiring);
  std::size_t walked = 0;
  for_each_route_to(*line, 40,
                    [&](NodeId source, const Route& route) { walked += tally.add(source, route); });
  EXPECT_EQ(walked, 99U);
}

TEST(RouteTally, LosesNoDependencyOfTheHopsThatItPassesOver) {
  const ChannelTable wiring(*make_topology("torus:3"));
  for (std::uint64_t seed = 0; seed < 2000; ++seed) {
    Random random(seed);
    RouteTally tally(wiring);
    ChannelDependencies whole(wiring, 2);
    ChannelDependencies shortened(wiring, 2);
    for (int count = 0; count < 5; ++count) {
      const NodeId source = random.below(wiring.node_count());
      const Route route = random_walk(wiring, source, random.below(5), random);
      whole.add(source, route);
      shortened.add(source, route, tally.add(source, route));
    }
    ASSERT_EQ(shortened.cycle(), whole.cycle()) << seed;
  }
}

}  // namespace
}  // namespace flitcube
