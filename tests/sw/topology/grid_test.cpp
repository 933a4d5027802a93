#include "sw/topology/kinds/grid.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <span>

#include "sw/topology/channel_table.h"
#include "sw/topology/measures/measures.h"
#include "tests/support/networks.h"
#include "tests/support/refusal.h"

namespace flitcube {
namespace {

constexpr std::array kShapes{"1",   "2",   "7",     "12",    "1x5",    "2x2x2",
                             "3x3", "4x6", "9x2x5", "4x1x4", "10 X 11"};

TEST(NamedGrid, NumbersNodesAndPortsByDimension) {
  const auto torus = make_topology("torus:4x1x2x3");
  EXPECT_EQ(torus->name(), "torus:4x1x2x3");
  EXPECT_EQ(torus->reverse({0, 0}), (Channel{1, 1}));
  EXPECT_EQ(torus->reverse({0, 1}), (Channel{3, 0}));
  EXPECT_EQ(torus->reverse({0, 4}), (Channel{4, 5}));
  EXPECT_EQ(torus->reverse({0, 7}), (Channel{16, 6}));
  for (const Port unused : {2, 3, 5}) EXPECT_FALSE(torus->reverse({0, unused}));
  EXPECT_FALSE(make_topology("mesh:4x3")->reverse({0, 1}));
}

TEST(NamedGrid, HasTheDistancesThatASearchFinds) {
  for (const std::string family : {"mesh:", "torus:"}) {
    for (const char* shape : std::span(kShapes).subspan(1)) {
      const auto grid = make_topology(family + shape);
      EXPECT_EQ(measure_network(*grid).pairs_by_distance,
                measure_network(*make_graph("", links_of(*grid))).pairs_by_distance);
    }
  }
}

TEST(NamedGrid, NeverDeadlocksAndIsShortestWithTwoVirtualChannels) {
  for (const std::string family : {"mesh:", "torus:"}) {
    for (const char* shape : kShapes) {
      for (const unsigned vcs : {1, 2}) {
        const auto grid = make_topology(family + shape, vcs);
        const NodeId last = grid->node_count() - 1;
        for (NodeId node = 0; node <= last; ++node) {
          ASSERT_EQ(grid->nodes_on(node, grid->route(node, last / 3)).back(), last / 3);
        }
        const RouteMeasures routes = measure_routes(*grid);
        EXPECT_FALSE(routes.dependency_cycle) << grid->name();
        EXPECT_TRUE(vcs > 1 || !grid->routes_take_classes());
        if (vcs == 1 && family == "torus:") continue;
        EXPECT_DOUBLE_EQ(routes.mean_hops, measure_network(*grid).mean_distance) << grid->name();
      }
    }
  }
}

TEST(NamedTorus, KeepsOnePortAndClassAlongARunOfAnyLength) {
  const auto ring = make_topology("torus:400", 2);
  for (NodeId hops = 2; hops < 200; ++hops) {
    EXPECT_EQ(ring->route(399, hops - 1), Route(hops, Hop{0, VcClass::kUpper})) << hops;
  }
}

TEST(NamedTorus, LoadsEveryChannelAndBothClassesAlike) {
  for (const char* name : {"torus:6x6", "torus:8x8", "torus:9x9", "torus:16x16"}) {
    const auto torus = make_topology(name, 2);
    const ChannelTable wiring(*torus);
    std::vector<unsigned> loads(wiring.id_count());
    std::array<double, 4> by_class{};
    for (NodeId source = 0; source < torus->node_count(); ++source) {
      for (NodeId target = 0; target < torus->node_count(); ++target) {
        const Route route = torus->route(source, target);
        wiring.for_each_hop(source, route, [&](ChannelId id) { ++loads[id]; });
        for (const Hop hop : route) ++by_class[static_cast<unsigned>(hop.vc_class)];
      }
    }
    EXPECT_EQ(std::ranges::min(loads), std::ranges::max(loads)) << name;
    EXPECT_NEAR(by_class[1] / (by_class[1] + by_class[2]), 0.5, 0.05) << name;
  }
}

TEST(NamedGrid, IsRefusedWithTheRuleThatItBreaks) {
  for (const char* name : {"mesh", "mesh:", "mesh:4x", "mesh:4,4", "torus:-4", "torus:4.5"}) {
    EXPECT_REFUSED(make_topology(name), "is not a topology");
  }
  EXPECT_REFUSED(make_topology("mesh:4x0"), "each side must be 1 or more");
  EXPECT_REFUSED(make_topology("torus:256x257"), "limit of 65536");
  EXPECT_REFUSED(Grid(std::vector(33, 1U), Grid::Kind::kMesh), "1 to 32 dimensions");
  EXPECT_REFUSED(without_links(make_topology("mesh:200x200"), {{0, 1}}), "up to 16,384 nodes");
}

}  // namespace
}  // namespace flitcube
