#include "sw/topology/irregular/route_table.h"

#include <gtest/gtest.h>

#include <future>

#include "sw/routing/shortest_routes.h"
#include "sw/topology/endpoints.h"
#include "sw/topology/failed_links.h"
#include "sw/topology/measures/measures.h"
#include "tests/support/networks.h"

namespace flitcube {
namespace {

struct TableCounter : Context {
  void on_begin(const WorkPhase& phase) const override {
    if (phase.text() == "making a route table") ++tables;
  }
  bool is_cancelled() const override { return cancels; }

  mutable std::atomic<int> tables = 0;
  bool cancels = false;
};

std::unique_ptr<Topology> ring_with_chords(NodeId nodes, NodeId chords, std::uint64_t seed,
                                           const Context& context = kNoContext) {
  Random random(seed);
  std::vector<Edge> links;
  links.reserve(nodes + chords);
  for (NodeId node = 0; node < nodes; ++node) links.emplace_back(node, (node + 1) % nodes);
  for (NodeId node = 0; node < chords; ++node) {
    links.emplace_back(node, (node + 1 + random.below(nodes - 1)) % nodes);
  }
  return make_switched_graph("graph", links, {}, context);
}

TEST(LazyRouteTable, IsNotBuiltToDescribeARandomGraphOrToChooseItsRouting) {
  const TableCounter counter;
  const auto graph = with_failed_links(ring_with_chords(2000, 2000, 1, counter), {{0, 1}}, counter);
  EXPECT_EQ(measure_network(*graph).links, links_of(*graph).size());
  EXPECT_FALSE(own_routes_suffice(*graph));
  EXPECT_EQ(counter.tables, 0);
}

TEST(LazyRouteTable, IsBuiltOnceForAllThreads) {
  const TableCounter counter;
  const auto graph = ring_with_chords(60, 60, 1, counter);
  auto other = std::async(std::launch::async, [&] { return graph->route(3, 40); });
  const Route route = graph->route(3, 40);
  EXPECT_EQ(other.get(), route);
  EXPECT_EQ(graph->nodes_on(3, route).back(), 40U);
  EXPECT_EQ(counter.tables, 1);
}

TEST(LazyRouteTable, IsBuiltAfreshAfterItWasCancelled) {
  TableCounter counter;
  const auto graph = ring_with_chords(20, 20, 1, counter);
  counter.cancels = true;
  EXPECT_THROW(graph->route(3, 10), Cancelled);
  counter.cancels = false;
  EXPECT_EQ(graph->route(3, 10), ring_with_chords(20, 20, 1)->route(3, 10));
}

TEST(RouteTable, GoesRoundWhereverThatWasForetold) {
  // On a smaller graph so many roots are tried that some root serves any target.
  constexpr NodeId kNodes = 2000;
  int foretold = 0;
  for (const NodeId chords : {0, 3, 2000}) {
    const auto graph = ring_with_chords(kNodes, chords, 1);
    for (NodeId target = 0; target < kNodes; target += 250) {
      if (!table_must_go_round(*graph, target)) continue;
      ++foretold;
      const std::vector<unsigned> distances = ChannelTable(*graph).distances_from(target);
      bool goes_round = false;
      for_each_route_to(*graph, target, [&](NodeId source, const Route& route) {
        goes_round = goes_round || route.size() > distances[source];
      });
      EXPECT_TRUE(goes_round) << chords << " chords, to " << target;
    }
  }
  EXPECT_GT(foretold, 0);
}

}  // namespace
}  // namespace flitcube
