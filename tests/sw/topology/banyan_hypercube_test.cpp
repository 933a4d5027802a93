#include <gtest/gtest.h>

#include <bit>
#include <cmath>

#include "sw/topology/kinds/banyan_hypercube.h"
#include "sw/topology/measures/measures.h"
#include "tests/support/networks.h"
#include "tests/support/refusal.h"

namespace flitcube {
namespace {

struct KnownNetwork {
  unsigned h, k, s;
  unsigned nodes, links, fewest_links, most_links, diameter, distance_sum;
};

// Counted by brute force from the definition, with a separate program.
constexpr KnownNetwork kKnownNetworks[] = {
    {1, 3, 2, 8, 12, 3, 3, 3, 96},
    {2, 1, 2, 4, 6, 3, 3, 1, 12},
    {2, 2, 2, 8, 16, 4, 4, 2, 80},
    {3, 2, 2, 12, 28, 4, 6, 2, 208},
    {2, 3, 2, 16, 40, 5, 5, 3, 448},
    {4, 3, 2, 32, 96, 5, 7, 3, 2176},
    {4, 4, 2, 64, 224, 6, 8, 4, 10752},
    {1, 10, 2, 1024, 5120, 10, 10, 10, 5242880},
    {2, 9, 2, 1024, 5632, 11, 11, 9, 4980736},
    {4, 8, 2, 1024, 5632, 10, 12, 8, 4849664},
    {8, 7, 2, 1024, 5376, 9, 11, 7, 5046272},
    {2, 11, 2, 4096, 26624, 13, 13, 11, 96468992},
    {4, 10, 2, 4096, 26624, 12, 14, 10, 94371840},
    {2, 1, 4, 8, 24, 6, 6, 2, 64},
    {2, 2, 4, 32, 128, 8, 8, 4, 2048},
    {3, 2, 4, 48, 224, 8, 12, 4, 4608},
    {4, 4, 4, 1024, 7168, 12, 16, 8, 4194304},
    {5, 4, 4, 1280, 9216, 12, 16, 8, 6553600},
    {2, 2, 8, 128, 896, 14, 14, 5, 44032},
};

TEST(BanyanHypercube, HasTheKnownSizesAndDistances) {
  for (const KnownNetwork& known : kKnownNetworks) {
    const BanyanHypercube network(known.h, known.k, known.s);
    SCOPED_TRACE(network.name());
    const NetworkMeasures measures = measure_network(network);
    EXPECT_EQ(network.node_count(), known.nodes);
    EXPECT_EQ(network.port_count(), known.most_links);
    EXPECT_EQ(measures.links, known.links);
    EXPECT_EQ(measures.nodes_by_degree.begin()->first, known.fewest_links);
    EXPECT_EQ(measures.nodes_by_degree.rbegin()->first, known.most_links);
    EXPECT_EQ(measures.diameter(), known.diameter);
    EXPECT_EQ(std::lround(measures.mean_distance * known.nodes * (known.nodes - 1)),
              known.distance_sum);
  }
}

TEST(BanyanHypercube, JoinsLevelsAcrossTheLowerLevelsDigit) {
  constexpr NodeId kLevelSize = 16;
  std::vector<Edge> expected;
  for (NodeId low = 0; low < 3 * kLevelSize; ++low) {
    for (NodeId high = low + 1; high < 3 * kLevelSize; ++high) {
      const NodeId flips = (low ^ high) % kLevelSize;
      const NodeId level = low / kLevelSize;
      const NodeId rise = high / kLevelSize - level;
      if ((rise == 0 && std::has_single_bit(flips)) ||
          (rise == 1 && (flips & ~(3U << 2 * level)) == 0)) {
        expected.emplace_back(low, high);
      }
    }
  }
  EXPECT_THAT(links_of(BanyanHypercube(3, 2, 4)), testing::UnorderedElementsAreArray(expected));
}

TEST(BanyanHypercube, RoutesWithinTheSourcesLevelFirst) {
  const BanyanHypercube network(4, 3, 2);
  for (const std::vector<NodeId>& nodes : std::vector<std::vector<NodeId>>{
           {0, 9, 19, 31}, {8, 9, 13, 23}, {29, 28, 16, 10}, {16, 17, 19, 23}}) {
    EXPECT_EQ(network.nodes_on(nodes[0], network.route(nodes[0], nodes.back())), nodes);
  }
}

TEST(BanyanHypercube, RoutesAreShortestAndCannotDeadlock) {
  for (const char* name : {"bh:1,0,2", "bh:2,1,2", "bh:4,3,2", "bh:6,5,2", "bh:4,3,4"}) {
    const auto network = make_topology(name);
    const RouteMeasures routes = measure_routes(*network);
    EXPECT_DOUBLE_EQ(routes.mean_hops, measure_network(*network).mean_distance) << name;
    EXPECT_FALSE(routes.dependency_cycle) << name;
  }
  EXPECT_FALSE(measure_routes(BanyanHypercube(3, 2, 8)).dependency_cycle);
}

TEST(TopologyName, MayHaveBlanksAndCapitals) {
  EXPECT_EQ(make_topology(" BH: 4, 3, 2 ")->name(), "bh:4,3,2");
  EXPECT_EQ(make_topology("Cube:7")->name(), "cube:7");
}

TEST(TopologyName, IsRefusedWithTheRuleThatItBreaks) {
  const std::pair<const char*, const char*> cases[] = {{"bh:5,3,2", "h must be from 1 to k+1"},
                                                       {"bh:0,3,2", "h must be from 1 to k+1"},
                                                       {"bh:2,3,3", "power of two"},
                                                       {"bh:2,3,1", "power of two"},
                                                       {"bh:2,3,0", "power of two"},
                                                       {"bh:2,16,2", "limit of 65536"},
                                                       {"bh:2,999999,4", "limit of 65536"},
                                                       {"bh:3,2,32", "74 ports"},
                                                       {"cube:17", "limit of 16"},
                                                       {"bh:4,3", "write cube:N"},
                                                       {"cube:-1", "write cube:N"},
                                                       {"cube:", "write cube:N"},
                                                       {"cube:3x", "write cube:N"},
                                                       {"", "write cube:N"}};
  for (const auto& refused : cases) {
    EXPECT_REFUSED(make_topology(refused.first), refused.second) << refused.first;
  }
}

}  // namespace
}  // namespace flitcube
