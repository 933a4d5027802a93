#include <gtest/gtest.h>

#include <numeric>

#include "sw/topology/channel_dependencies.h"
#include "sw/topology/channel_table.h"
#include "sw/topology/irregular/detours.h"
#include "sw/topology/kinds/grid.h"
#include "sw/topology/kinds/hypercube.h"
#include "sw/topology/measures/measures.h"
#include "tests/support/networks.h"
#include "tests/support/refusal.h"

namespace flitcube {
namespace {

void expect_routes_arrive(const Topology& network) {
  const ChannelTable wiring(network);
  for (NodeId source = 0; source < network.node_count(); ++source) {
    for (NodeId target = 0; target < network.node_count(); ++target) {
      NodeId end = source;
      for (const Hop hop : network.route(source, target)) {
        end = wiring.far_node(wiring.id(end, hop.port));
        ASSERT_NE(end, ChannelTable::kNoNode);
      }
      ASSERT_EQ(end, target);
    }
  }
}

RouteMeasures expect_sound_routes(const Topology& network) {
  expect_routes_arrive(network);
  RouteMeasures routes = measure_routes(network);
  EXPECT_FALSE(routes.dependency_cycle) << network.name();
  return routes;
}

std::unique_ptr<Topology> renumbered(const Topology& network) {
  std::vector<NodeId> numbers(network.node_count());
  std::iota(numbers.begin(), numbers.end(), 0);
  Random(1).shuffle(numbers);
  std::vector<Edge> links;
  for (const auto& [one, other] : links_of(network))
    links.emplace_back(numbers[one], numbers[other]);
  return make_graph("renumbered", links);
}

TEST(ChannelDependencies, GiveTheCycleOnceARouteClosesIt) {
  const Hypercube square(2);
  ChannelDependencies dependencies(square);
  for (const std::vector<NodeId>& nodes :
       std::vector<std::vector<NodeId>>{{0, 1, 3}, {1, 3, 2}, {3, 2, 0}, {1, 0, 2}, {2, 0, 1}}) {
    EXPECT_FALSE(dependencies.cycle());
    dependencies.add(nodes[0], square.route_through(nodes));
  }
  EXPECT_THAT(dependencies.cycle().value(),
              testing::ElementsAre(Channel{0, 0}, Channel{1, 1}, Channel{3, 0}, Channel{2, 1}));
}

TEST(ChannelDependencies, CountClassesApartOnlyWithVirtualChannels) {
  for (const unsigned side : {5, 6, 8}) {
    const Grid torus({side, side}, Grid::Kind::kTorusWithClasses);
    for (const unsigned vcs : {1, 2, 3}) {
      ChannelDependencies dependencies(torus, vcs);
      dependencies.add_all_routes(torus);
      EXPECT_EQ(dependencies.cycle().has_value(), vcs == 1) << side;
    }
  }
}

TEST(Grid, RoutesArriveAndCannotDeadlock) {
  for (const unsigned side : {2, 3, 4, 5}) {
    expect_sound_routes(Grid({side, side, side}, Grid::Kind::kMesh));
    expect_sound_routes(Grid({side, side, side}, Grid::Kind::kTorus));
    const Grid torus({side, side, side}, Grid::Kind::kTorusWithClasses);
    expect_routes_arrive(torus);
    EXPECT_DOUBLE_EQ(measure_routes(torus).mean_hops, measure_network(torus).mean_distance);
  }
  EXPECT_REFUSED(Grid({300, 300}, Grid::Kind::kMesh), "limit of 65536");
}

TEST(GraphRoutes, MatchDimensionOrderOnProductsHoweverTheyAreNumbered) {
  const Grid flat({8, 8}, Grid::Kind::kMesh);
  const Grid solid({3, 3, 3}, Grid::Kind::kMesh);
  const Grid torus({7, 7}, Grid::Kind::kTorus);
  const Hypercube cube(5);
  for (const Topology* network : std::vector<const Topology*>{&flat, &solid, &torus, &cube}) {
    const RouteMeasures routes = expect_sound_routes(*renumbered(*network));
    const RouteMeasures reference = measure_routes(*network);
    EXPECT_DOUBLE_EQ(routes.mean_hops, reference.mean_hops) << network->name();
    EXPECT_EQ(routes.routes_on_busiest_channel, reference.routes_on_busiest_channel);
  }
}

TEST(GraphRoutes, AreSoundAndShortOnRandomGraphs) {
  Random random(2);
  for (int trial = 0; trial < 150; ++trial) {
    const NodeId nodes = 2 + random.below(24);
    std::vector<Edge> links;
    for (NodeId node = 1; node < nodes; ++node) {
      for (auto count = random.below(3); count < 3; ++count) {
        links.emplace_back(node, random.below(node));
      }
    }
    const auto graph = make_graph("random", links);
    EXPECT_LE(expect_sound_routes(*graph).mean_hops, 1.2 * measure_network(*graph).mean_distance);
  }
}

// Locally these are products, but a ring of one dimension does not come back to where it began.
TEST(GraphRoutes, AreSoundOnTwistedTori) {
  for (NodeId nodes = 9; nodes < 40; ++nodes) {
    std::vector<Edge> links;
    for (NodeId node = 0; node < nodes; ++node) {
      links.insert(links.end(), {{node, (node + 1) % nodes}, {node, (node + 6) % nodes}});
    }
    const auto graph = make_graph("twisted", links);
    EXPECT_LE(expect_sound_routes(*graph).mean_hops, 1.3 * measure_network(*graph).mean_distance);
  }
}

TEST(Graph, IsRefusedNamingTheNodeAtFault) {
  EXPECT_REFUSED(make_graph("", {{1, 2}, {2, 3}}), "node 0 is cut off");
  EXPECT_REFUSED(make_graph("", {{0, 1}, {2, 3}, {3, 4}}), "node 0, node 1 are cut off");
  EXPECT_REFUSED(make_graph("", {{0, 1}, {1, 1}}), "node 1 is linked to itself");
  EXPECT_REFUSED(make_graph("", {{0, kMaxGraphNodes}}), "limit of 16384");
  std::vector<Edge> star;
  for (NodeId leaf = 0; leaf <= kMaxPorts; ++leaf) star.emplace_back(65, leaf);
  EXPECT_REFUSED(make_graph("", star), "node 65 has 65 links");
}

TEST(FailedLinks, LeaveRoutesThatAreSoundAndShort) {
  Random random(3);
  for (const char* name : {"cube:4", "cube:6", "bh:4,3,2", "bh:3,2,4", "bh:2,2,8"}) {
    for (std::size_t trial = 0; trial < 12; ++trial) {
      const auto network = with_random_failures(name, 1 + trial % 3, random);
      EXPECT_LE(expect_sound_routes(*network).mean_hops,
                1.06 * measure_routes(*make_topology(name)).mean_hops + 0.1);
    }
  }
}

TEST(FailedLinks, ChangeOnlyTheRoutesThatCrossedThemAndSpreadThose) {
  const Hypercube healthy(7);
  for (unsigned dimension = 0; dimension < 7; ++dimension) {
    const auto network = without_links(make_topology("cube:7"), {{0, 1U << dimension}});
    unsigned changed = 0;
    for (NodeId pair = 0; pair < 128 * 128; ++pair) {
      changed += network->route(pair / 128, pair % 128) != healthy.route(pair / 128, pair % 128);
    }
    EXPECT_EQ(changed, 2 * 64);
    EXPECT_LE(measure_routes(*network).routes_on_busiest_channel, 64 * 3 / 2);
  }
}

TEST(FailedLinks, MayLeaveOnlyALongWayRound) {
  std::vector<Edge> failed = links_of(Hypercube(5));
  for (NodeId step = 1; step < 32; ++step) {
    const NodeId gray = step ^ step >> 1;
    std::erase(failed, Edge(std::minmax(gray, gray ^ (step & -step))));
  }
  const auto snake = without_links(make_topology("cube:5"), failed);
  EXPECT_EQ(expect_sound_routes(*snake).most_hops, 31);
  EXPECT_EQ(measure_network(*snake).diameter(), 31);
}

TEST(FailedLinks, TooManyForDetoursAreRoutedByTable) {
  Random random(5);
  const auto network = with_random_failures("cube:6", 80, random);
  ASSERT_FALSE(find_detours(Hypercube(6), ChannelTable(*network)));
  expect_sound_routes(*network);
  expect_sound_routes(*without_links(renumbered(*network), {links_of(*renumbered(*network))[0]}));
}

TEST(FailedLinks, GiveTheDistancesOfTheGraphThatIsLeft) {
  Random random(4);
  for (std::size_t trial = 0; trial < 40; ++trial) {
    const auto network = with_random_failures(trial % 2 == 0 ? "bh:4,3,2" : "cube:5", 4, random);
    EXPECT_EQ(measure_network(*network).pairs_by_distance,
              measure_network(*make_graph("", links_of(*network))).pairs_by_distance);
  }
}

TEST(FailedLinks, MustExistAndMayNotCutANodeOff) {
  const auto failing = [](const std::vector<Edge>& links) {
    without_links(make_topology("cube:3"), links);
  };
  EXPECT_REFUSED(failing({{0, 3}}), "no link from 0 to 3");
  EXPECT_REFUSED(failing({{0, 8}}), "no node 8");
  EXPECT_REFUSED(failing({{5, 4}, {1, 5}, {5, 7}, {4, 5}}), "node 5 is cut off");
  EXPECT_REFUSED(failing({{0, 2}, {0, 4}, {1, 3}, {1, 5}}), "node 0, node 1 are cut off");
}

TEST(FailedLinks, PastTheLimitOfALargeNetworkAreRefusedWithThatLimit) {
  std::vector<Edge> failed;
  for (NodeId link = 0; link < 62; ++link) failed.emplace_back(1000 * link, 1000 * link + 1);
  EXPECT_REFUSED(without_links(make_topology("cube:16"), failed),
                 "62 failed links are past the limit of 61 on cube:16");
}

}  // namespace
}  // namespace flitcube
