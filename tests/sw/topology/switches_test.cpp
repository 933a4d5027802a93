#include <gmock/gmock.h>

#include "sw/topology/endpoints.h"
#include "sw/topology/measures/measures.h"
#include "tests/support/networks.h"
#include "tests/support/refusal.h"

namespace flitcube {
namespace {

// Each node of `routers` becomes a switch with `each` endpoints.
std::unique_ptr<Topology> concentrated(const Topology& routers, NodeId each) {
  NodeRoles roles{routers.node_count() * each};
  std::vector<Edge> links;
  for (const auto& [one, other] : links_of(routers)) {
    links.emplace_back(roles.endpoints + one, roles.endpoints + other);
  }
  for (NodeId node = 0; node < roles.endpoints; ++node) {
    links.emplace_back(node, roles.endpoints + node / each);
    roles.plugged.push_back(node);
  }
  return make_switched_graph("concentrated", links, roles);
}

TEST(SwitchedGraph, HasRoutesThatArriveAndCannotDeadlock) {
  Random random(1);
  for (int trial = 0; trial < 100; ++trial) {
    const auto graph = random_switched_graph(random);
    for (NodeId source = 0; source < graph->node_count(); ++source) {
      for (NodeId target = 0; target < graph->node_count(); ++target) {
        const std::vector<NodeId> nodes = graph->nodes_on(source, graph->route(source, target));
        ASSERT_EQ(nodes.back(), target);
        ASSERT_NO_THROW(graph->route_through(nodes));
      }
    }
    EXPECT_FALSE(measure_routes(*graph).dependency_cycle);
  }
}

TEST(SwitchedGraph, IsMeasuredAndRoutedAsItsRoutersAre) {
  const auto mesh = make_topology("mesh:4x4");
  const auto graph = concentrated(*mesh, 3);
  const NetworkMeasures measures = measure_network(*graph);
  EXPECT_EQ(measures.links, 24U);
  EXPECT_EQ(measures.nodes_by_degree, measure_network(*mesh).nodes_by_degree);
  std::vector<std::uint64_t> pairs = measure_network(*mesh).pairs_by_distance;
  for (std::uint64_t& count : pairs) count *= 3 * 3;
  EXPECT_EQ(measures.pairs_by_distance, pairs);
  const RouteMeasures routes = measure_routes(*graph);
  EXPECT_DOUBLE_EQ(routes.mean_hops, measures.mean_distance);
  EXPECT_EQ(routes.routes_on_busiest_channel, 9 * measure_routes(*mesh).routes_on_busiest_channel);
}

TEST(SwitchedGraph, KeepsItsRolesWhenALinkFails) {
  const auto graph = without_links(concentrated(*make_topology("cube:2"), 2), {{8, 9}});
  EXPECT_EQ(graph->endpoint_count(), 8U);
  EXPECT_EQ(graph->router_of(3), 9U);
  EXPECT_THAT(graph->nodes_on(0, graph->route(0, 3)), testing::ElementsAre(0, 8, 10, 11, 9, 3));
  EXPECT_REFUSED(graph->route_through({0, 8, 1, 8, 0}), "node 1 has no router");
  EXPECT_REFUSED(require_endpoint(*graph, 8), "node 8 is a switch");
}

}  // namespace
}  // namespace flitcube
