#include "sw/topology/measures/bisection.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>

#include "tests/support/networks.h"
#include "tests/support/random_links.h"

namespace flitcube {
namespace {

// Tries every cut.
double true_bisection(const Topology& topology, bool in_flits) {
  std::vector<std::pair<unsigned, double>> links;
  for_each_channel(topology, [&](Channel channel) {
    const Channel back = topology.reverse(channel).value();
    const unsigned cycles = std::max(topology.link_traits(channel).cycles_per_flit,
                                     topology.link_traits(back).cycles_per_flit);
    if (channel.node > back.node) return;
    links.emplace_back(1U << channel.node | 1U << back.node, in_flits ? 1.0 / cycles : 1);
  });
  const NodeId endpoints = topology.endpoint_count();
  double narrowest = 1e9;
  for (unsigned side = 0; side < 1U << topology.node_count(); ++side) {
    if (std::popcount(side % (1U << endpoints)) != static_cast<int>(endpoints / 2)) continue;
    double width = 0;
    for (const auto& [ends, share] : links) width += std::has_single_bit(side & ends) ? share : 0;
    narrowest = std::min(narrowest, width);
  }
  return narrowest;
}

TEST(Bisection, OfANamedNetworkIsTheTrueOne) {
  for (const char* name : {"cube:0", "cube:3", "mesh:1x7", "mesh:3x3", "mesh:5x3", "mesh:4x3",
                           "mesh:2x5", "mesh:3x2x2", "torus:2", "torus:7", "torus:3x3", "torus:3x5",
                           "torus:4x3", "torus:2x6", "torus:3x2", "torus:2x2x2"}) {
    const auto topology = make_topology(name);
    const Bisection bisection = bisection_in_links(*topology).value();
    EXPECT_TRUE(bisection.is_exact()) << name;
    EXPECT_EQ(bisection.at_most, true_bisection(*topology, false)) << name;
  }
}

TEST(Bisection, OfAnyGraphLiesBetweenItsBounds) {
  Random random(1);
  unsigned found = 0;
  for (int trial = 0; trial < 60; ++trial) {
    const auto graph = with_random_links(random_switched_graph(random), random);
    for (const bool in_flits : {false, true}) {
      const Bisection bounds = (in_flits ? bisection_in_flits : bisection_in_links)(*graph).value();
      const double width = true_bisection(*graph, in_flits);
      EXPECT_LE(bounds.at_least, width + 1e-9);
      EXPECT_GE(bounds.at_most, width - 1e-9);
      found += bounds.at_most < width + 1e-9 ? 1 : 0;
    }
  }
  EXPECT_GT(found, 110U);
}

TEST(Bisection, IsUnknownForALargeNetworkWithNoFormula) {
  EXPECT_EQ(bisection_in_links(*make_topology("torus:32x32x32"))->at_least, 2048);
  EXPECT_FALSE(bisection_in_links(*make_topology("bh:3,9,2")));
}

}  // namespace
}  // namespace flitcube
