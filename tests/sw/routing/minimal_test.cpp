#include <gmock/gmock.h>

#include <map>

#include "sw/routing/minimal/route_plan.h"
#include "sw/routing/routing.h"
#include "sw/routing/shortest_routes.h"
#include "sw/routing/stretch.h"
#include "sw/topology/channel_dependencies.h"
#include "sw/topology/channel_table.h"
#include "sw/topology/measures/measures.h"
#include "tests/support/networks.h"
#include "tests/support/refusal.h"
#include "tests/sw/routing/graphs.h"

namespace flitcube {
namespace {

// What following every route of `minimal` shows.
struct Survey {
  bool can_deadlock = false;
  std::uint64_t hops = 0;
  std::uint64_t least_hops = 0;
  std::map<Edge, unsigned> loads;
  std::map<VcClass, double> class_shares;

  bool is_shortest() const { return hops == least_hops; }
  // Among the nodes from `first` on.
  unsigned busiest(NodeId first = 0) const {
    unsigned most = 0;
    for (const auto& [link, load] : loads) {
      if (std::min(link.first, link.second) >= first) most = std::max(most, load);
    }
    return most;
  }
};

Survey survey(const RoutingContext& context) {
  const Topology& topology = context.topology;
  const auto routing = routing_policy("minimal").make(context);
  const ChannelTable wiring(topology);
  ChannelDependencies dependencies(topology, context.vcs);
  Survey result;
  Random random(1);
  for (NodeId source = 0; source < topology.endpoint_count(); ++source) {
    const std::vector<unsigned> distances = wiring.distances_from(source);
    for (NodeId target = 0; target < topology.endpoint_count(); ++target) {
      Route route;
      routing->append_route(source, target, random, route);
      const std::vector<NodeId> nodes = topology.nodes_on(source, route);
      EXPECT_EQ(nodes.back(), target);
      dependencies.add(source, route);
      result.hops += route.size();
      result.least_hops += distances[target];
      for (std::size_t hop = 0; hop < route.size(); ++hop) {
        ++result.loads[{nodes[hop], nodes[hop + 1]}];
        ++result.class_shares[route[hop].vc_class];
      }
    }
  }
  for (auto& [vc_class, share] : result.class_shares) share /= static_cast<double>(result.hops);
  result.can_deadlock = dependencies.cycle().has_value();
  return result;
}

TEST(Minimal, FindsATorusHoweverItIsNumbered) {
  Random random(1);
  Survey torus = survey({TestGraph(shuffled_torus_links(16, random)), 2});
  EXPECT_FALSE(torus.can_deadlock);
  EXPECT_EQ(torus.hops, 8U * 256 * 256);
  EXPECT_LE(torus.busiest(), 1.03 * 512);
  EXPECT_NEAR(torus.class_shares[VcClass::kUpper], 0.5, 0.1);
}

TEST(Minimal, SpreadsAFatTreeEvenlyOverEveryVirtualChannel) {
  Survey tree = survey({TestGraph(fat_tree_links(4), 128), 2});
  EXPECT_FALSE(tree.can_deadlock);
  EXPECT_TRUE(tree.is_shortest());
  // A leaf's four endpoints send to 124 others over four links.
  EXPECT_LE(tree.busiest(128), 1.05 * 124);
  EXPECT_EQ(tree.class_shares[VcClass::kAny], 1);
}

TEST(Minimal, IsShortestOnDragonfliesAndRings) {
  for (const auto& links : {dragonfly_links(4, 2), ring_links(7), ring_links(40)}) {
    const Survey graph = survey({TestGraph(links), 2});
    EXPECT_FALSE(graph.can_deadlock);
    EXPECT_TRUE(graph.is_shortest());
  }
}

TEST(Minimal, TakesTheNearestSafeRoutesOnOneClass) {
  const TestGraph ring(ring_links(7));
  for (const RoutingContext& context : {RoutingContext{ring, 1}, {ring, 4, VcClass::kUpper}}) {
    Survey routes = survey(context);
    EXPECT_FALSE(routes.can_deadlock);
    EXPECT_EQ(routes.class_shares[context.vc_class.value_or(VcClass::kAny)], 1);
    // Each way round, one route of two hops and two of three go the long way instead.
    EXPECT_EQ(routes.hops - routes.least_hops, 2U * (3 + 2 * 1));
    EXPECT_DOUBLE_EQ(stretch_of(ring, *routing_policy("minimal").make(context)).extra_hops,
                     10.0 / 84);
  }
}

TEST(Minimal, IsSafeAndNoLongerThanTheOwnRoutesOfAnyNetwork) {
  Random random(2);
  for (unsigned draw = 0; draw < 24; ++draw) {
    const auto nodes = static_cast<NodeId>(2 + random.below(24));
    const std::unique_ptr<Topology> network =
        draw % 3 == 0 ? with_random_failures(draw % 2 == 0 ? "cube:4" : "bh:3,2,2", 2, random)
                      : std::make_unique<TestGraph>(
                            random_graph_links(nodes, nodes + random.below(nodes), random),
                            1 + random.below(nodes));
    for (const unsigned vcs : {1, 3}) {
      const RoutingContext context{*network, vcs};
      EXPECT_FALSE(survey(context).can_deadlock) << draw;
      EXPECT_LE(stretch_of(*network, *routing_policy("minimal").make(context)).extra_hops,
                stretch_of(*network, *routing_policy("dor").make(context)).extra_hops);
    }
  }
}

// Nothing but the check of their dependencies can fault these routes.
TEST(Minimal, RejectsShortestBalancedRoutesThatCanDeadlock) {
  TestGraph ring(ring_links(5));
  ring.nodes_between = [](NodeId source, NodeId target) {
    const NodeId step = (target + 5 - source) % 5 <= 2 ? 1 : 4;
    std::vector<NodeId> nodes{source};
    while (nodes.back() != target) nodes.push_back((nodes.back() + step) % 5);
    return nodes;
  };
  ChannelDependencies own(ring);
  own.add_all_routes(ring);
  ASSERT_TRUE(own.cycle());
  EXPECT_FALSE(survey({ring, 1}).can_deadlock);
  EXPECT_FALSE(survey({ring, 2}).can_deadlock);
  EXPECT_REFUSED(routing_policy("valiant").make({ring, 2}), "could deadlock");
}

TEST(Minimal, LoadsLinksByTheirRates) {
  // Eight endpoints on each of the switches 16 and 17, which are joined by way of 18 and of 19.
  std::vector<Edge> links{{16, 18}, {17, 18}, {16, 19}, {17, 19}};
  for (NodeId node = 0; node < 16; ++node) links.emplace_back(node, 16 + node / 8);
  TestGraph graph(links, 16);
  graph.traits = [](Edge link) {
    return LinkTraits{.cycles_per_flit = link.second == 19 ? 3U : 1};
  };
  EXPECT_NEAR((survey({graph, 2}).loads[{16, 19}]), 64.0 / 4, 1);
}

TEST(Minimal, AvoidsASlowLinkWhereBothWaysHaveRoom) {
  std::vector<Edge> links{{16, 18}, {17, 18}, {16, 19}, {17, 19}};
  for (NodeId node = 0; node < 16; ++node) links.emplace_back(node, node < 15 ? 16 : 17);
  for (const NodeId slow : {18, 19}) {
    TestGraph ways(links, 16);
    ways.traits = [&](Edge link) { return LinkTraits{.cycles = link == Edge{17, slow} ? 20U : 0}; };
    EXPECT_LT((survey({ways, 2}).loads[{slow, 17}]), 7U);
  }
}

TEST(LeastDelay, GoesRoundALinkThatMinimalTakes) {
  TestGraph ring(ring_links(5));
  const auto hops_by = [&](const char* policy, unsigned cycles) {
    ring.traits = [=](Edge link) { return LinkTraits{.cycles = link == Edge{0, 1} ? cycles : 0}; };
    Random random(1);
    Route route;
    routing_policy(policy).make({ring, 2, {}, 2})->append_route(0, 1, random, route);
    return route.size();
  };
  EXPECT_EQ(hops_by("least-delay", 9), 4U);
  EXPECT_EQ(hops_by("least-delay", 8), 1U);
  EXPECT_EQ(hops_by("minimal", 9), 1U);
}

TEST(Minimal, PlansOnceForAMemoUntilTheNetworkDiffers) {
  const TestGraph ring(ring_links(7));
  const RouteMemo memo;
  const auto plan_for = [&](unsigned vcs) {
    routing_policy("minimal").make({.topology = ring, .vcs = vcs, .memo = memo});
    return *memo.plan;
  };
  const auto first = plan_for(2);
  EXPECT_EQ(plan_for(4), first);
  EXPECT_NE(plan_for(1), first);
}

TEST(Minimal, StatesItsLimitsButTakesAnyWholeCube) {
  const auto& minimal = routing_policy("minimal");
  EXPECT_EQ(minimal.make({*make_topology("cube:16"), 2})->legs(), Routing::Legs::kOne);
  EXPECT_REFUSED(minimal.make({*make_topology("bh:2,14,2"), 2}), "limit of 16,384");
  EXPECT_EQ(minimal.make({*make_topology("mesh:800"), 2})->legs(), Routing::Legs::kOne);
}

// The memo hands the policy a plan that was allowed no list of routes.
Survey survey_of_trees(const Topology& topology, unsigned vcs) {
  const RoutingContext context{topology, vcs};
  plan_routes(context, Shortest::kInHops, 0);
  return survey(context);
}

TEST(Minimal, PlansTreesThatAreAsShortAsListedRoutes) {
  Random random(3);
  for (unsigned draw = 0; draw < 16; ++draw) {
    const auto nodes = static_cast<NodeId>(2 + random.below(40));
    const std::unique_ptr<Topology> network =
        draw % 4 == 0   ? with_random_failures("torus:6x5", 2, random)
        : draw % 4 == 1 ? random_switched_graph(random)
                        : make_graph("graph", random_graph_links(nodes, 2 * nodes, random));
    for (const unsigned vcs : {1, 2}) {
      const Survey trees = survey_of_trees(*network, vcs);
      EXPECT_FALSE(trees.can_deadlock) << draw;
      EXPECT_EQ(trees.hops, survey({*network, vcs}).hops) << draw;
    }
  }
}

TEST(Minimal, BalancesTheTreesOfATorus) {
  Random random(4);
  const Survey torus = survey_of_trees(TestGraph(shuffled_torus_links(12, random)), 2);
  EXPECT_FALSE(torus.can_deadlock);
  EXPECT_TRUE(torus.is_shortest());
  EXPECT_LE(torus.busiest(), 1.2 * 216);
}

TEST(OwnRoutes, SufficeOnlyIfShortAndEven) {
  EXPECT_TRUE(own_routes_suffice(*make_graph("mesh", links_of(*make_topology("mesh:5x3x2")))));
  EXPECT_FALSE(own_routes_suffice(*make_graph("ring", ring_links(5))));
  // Shortest, but all by way of node 2, and none of node 3.
  TestGraph diamond({{0, 2}, {0, 3}, {1, 2}, {1, 3}}, 2);
  diamond.nodes_between = [](NodeId source, NodeId target) {
    return source == target ? std::vector{source} : std::vector<NodeId>{source, 2, target};
  };
  EXPECT_FALSE(own_routes_suffice(diamond));
}

TEST(WithRouting, GivesAProgramShortestRoutesAsTheNetworksOwn) {
  const auto ring = with_routing(make_graph("ring", ring_links(9)), "minimal", 2);
  const RouteMeasures routes = measure_routes(*ring);
  EXPECT_EQ(routes.mean_hops, 2.5);
  EXPECT_FALSE(routes.dependency_cycle);
  EXPECT_TRUE(ring->routes_take_classes());
}

}  // namespace
}  // namespace flitcube
