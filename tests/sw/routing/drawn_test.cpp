#include <gmock/gmock.h>

#include <map>
#include <numeric>
#include <optional>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "sw/routing/drawn/safe_paths.h"
#include "sw/routing/routing.h"
#include "sw/routing/stretch.h"
#include "sw/topology/channel_dependencies.h"
#include "sw/topology/make_topology.h"
#include "tests/support/networks.h"
#include "tests/support/refusal.h"
#include "tests/sw/routing/graphs.h"

namespace flitcube {
namespace {

std::vector<Edge> renumbered(std::vector<Edge> links, NodeId nodes, Random& random) {
  std::vector<NodeId> names(nodes);
  std::iota(names.begin(), names.end(), 0);
  random.shuffle(names);
  for (Edge& link : links) link = {names[link.first], names[link.second]};
  return links;
}

bool may_take(VcClass given, VcClass half) { return given == VcClass::kAny || given == half; }

// The rule has no cycle, and the route keeps to it.
class TurnCheck {
 public:
  TurnCheck(const Topology& topology, TurnRule rule) : topology_(topology), rule_(std::move(rule)) {
    ChannelDependencies all(topology, 2);
    all.add_turns_where(rule_);
    EXPECT_FALSE(all.cycle()) << topology.name();
  }

  bool allows(NodeId source, NodeId target, const Route& route) const {
    const std::vector<NodeId> nodes = topology_.nodes_on(source, route);
    for (std::size_t hop = 1; hop < route.size(); ++hop) {
      for (const VcClass held : {VcClass::kLower, VcClass::kUpper}) {
        for (const VcClass next : {VcClass::kLower, VcClass::kUpper}) {
          if (may_take(route[hop - 1].vc_class, held) && may_take(route[hop].vc_class, next) &&
              !rule_({nodes[hop - 1], route[hop - 1].port}, held, {nodes[hop], route[hop].port},
                     next)) {
            return false;
          }
        }
      }
    }
    return nodes.back() == target;
  }

 private:
  const Topology& topology_;
  TurnRule rule_;
};

TEST(TurnRules, CanHaveACycleAndCanRefuseARoute) {
  const auto ring = make_graph("ring", ring_links(5));
  ChannelDependencies all(*ring, 2);
  all.add_turns_where([](Channel, VcClass, Channel, VcClass) { return true; });
  EXPECT_TRUE(all.cycle());
  const TurnCheck none(*ring, [](Channel, VcClass, Channel, VcClass) { return false; });
  EXPECT_FALSE(none.allows(0, 2, ring->route(0, 2)));
}

TEST(Spray, TakesShortestRoutesAndMoreThanOneForAPair) {
  Random random(1);
  std::vector<std::unique_ptr<Topology>> networks;
  for (const char* name : {"cube:5", "mesh:5x3x2", "torus:8", "torus:6x5x3", "bh:3,2,2",
                           "fattree:3,3", "dragonfly:2,4,2", "flatfly:4,2,2"}) {
    networks.push_back(make_topology(name, 2));
  }
  networks.push_back(make_graph("torus", shuffled_torus_links(6, random)));
  networks.push_back(make_graph("dragonfly", renumbered(dragonfly_links(4, 2), 36, random)));
  networks.push_back(with_random_failures("cube:4", 2, random));
  for (const auto& network : networks) {
    const auto spray = routing_policy("spray").make({*network, 2});
    EXPECT_EQ(stretch_of(*network, *spray).extra_hops, 0) << network->name();
    ChannelDependencies taken(*network, 2);
    std::optional<TurnCheck> check;
    if (spray->turns()) check.emplace(*network, spray->turns());
    std::set<std::vector<NodeId>> paths;
    const NodeId endpoints = network->endpoint_count();
    for (NodeId draw = 0; draw < 4 * endpoints * endpoints; ++draw) {
      const NodeId source = draw % endpoints;
      const NodeId target = draw / endpoints % endpoints;
      Route route;
      spray->append_route(source, target, random, route);
      ASSERT_TRUE(!check || check->allows(source, target, route)) << network->name();
      ASSERT_EQ(paths.insert(network->nodes_on(source, route)).first->back(), target);
      taken.add(source, route);
    }
    EXPECT_FALSE(taken.cycle()) << network->name();
    EXPECT_GT(paths.size(), endpoints * endpoints) << network->name();
  }
}

TEST(Spray, SpreadsAPairEvenlyOverAFatTreeWithOneVirtualChannel) {
  const auto tree = make_topology("fattree:3,3");
  const auto spray = routing_policy("spray").make({*tree, 1});
  Random random(1);
  std::map<NodeId, unsigned> by_top;
  for (unsigned draw = 0; draw < 9000; ++draw) {
    Route route;
    spray->append_route(0, 26, random, route);
    ++by_top[tree->nodes_on(0, route)[3]];
  }
  EXPECT_EQ(by_top.size(), 9U);
  for (const auto& [top, packets] : by_top) EXPECT_NEAR(packets, 1000, 120) << top;
}

TEST(Spray, SaysWhatItNeeds) {
  const RoutingPolicy& spray = routing_policy("spray");
  EXPECT_REFUSED(spray.make({*make_topology("dragonfly:2,4,2"), 1}), "set router.vcs to 2");
  EXPECT_REFUSED(spray.make({*make_topology("bh:2,14,2"), 2}), "limit of 16,384");
  EXPECT_NE(spray.make({*make_topology("torus:256x256", 2), 2}), nullptr);
}

TEST(SafePaths, KeepToTheirRuleOnAnyGraph) {
  Random random(1);
  unsigned detours = 0;
  for (unsigned graph = 0; graph < 150; ++graph) {
    const auto nodes = static_cast<NodeId>(2 + random.below(30));
    const TestGraph network(graph % 10 == 0
                                ? dragonfly_links(2 + graph / 40, 1 + graph / 10 % 2)
                                : random_graph_links(nodes, random.below(3 * nodes), random),
                            graph % 2 == 0 ? 0 : 2 + random.below(nodes - 1));
    const SafePaths paths(network, kNoContext);
    const TurnCheck check(network, paths.turns());
    const NodeId endpoints = network.endpoint_count();
    for (unsigned draw = 0; draw < 200; ++draw) {
      const auto source = static_cast<NodeId>(random.below(endpoints));
      const auto target =
          static_cast<NodeId>((source + 1 + random.below(endpoints - 1)) % endpoints);
      Route shortest;
      paths.append_shortest(source, target, random, shortest);
      ASSERT_TRUE(check.allows(source, target, shortest)) << graph;
      ASSERT_EQ(shortest.size(), paths.least_hops(source, target)) << graph;
      Route detour;
      paths.append_detour(source, target, random, detour);
      ASSERT_TRUE(check.allows(source, target, detour)) << graph;
      detours += detour.size() > shortest.size() ? 1 : 0;
      Route own = network.route(source, target);
      ASSERT_TRUE(!paths.assign_classes(source, own, random) || check.allows(source, target, own));
    }
  }
  EXPECT_GT(detours, 5000U);
}

TEST(SafePaths, FindTheGroupsOfADragonflyHoweverItIsNumbered) {
  Random random(2);
  const auto fly = make_graph("dragonfly", renumbered(dragonfly_links(6, 3), 114, random));
  const SafePaths paths(*fly, kNoContext);
  const ChannelTable wiring(*fly);
  std::vector<unsigned> loads(wiring.id_count());
  for (NodeId draw = 0; draw < 114 * 113; ++draw) {
    Route route;
    paths.append_detour(draw % 114, (draw % 114 + 1 + draw / 114) % 114, random, route);
    ASSERT_LE(route.size(), 5U);
    wiring.for_each_hop(draw % 114, route, [&](ChannelId id) { ++loads[id]; });
  }
  // By way of a root, the busiest channel would have several times the mean.
  EXPECT_LT(std::ranges::max(loads) * loads.size(),
            2.0 * std::accumulate(loads.begin(), loads.end(), 0U));
}

// One source, whose packets wait as the test says, and come back at once.
TEST(Ugal, DetoursWhileShortestRoutesAreSlowAndThenComesBack) {
  const auto fly = make_topology("dragonfly:2,4,2", 2);
  std::vector<Receipt> receipts;
  const auto ugal = routing_policy("ugal").make(
      {.topology = *fly, .vcs = 2, .receipts = [&](NodeId) { return std::span(receipts); }});
  const std::size_t least = ChannelTable(*fly).distances_from(0)[20];
  Random random(1);
  Cycle now = 0;
  const auto detours_of_500 = [&](Cycle direct_wait, Cycle detour_wait) {
    unsigned detours = 0;
    for (unsigned packet = 0; packet < 500; ++packet) {
      Route route;
      ugal->append_route(0, 20, random, route);
      const bool is_detour = route.size() > least;
      detours += is_detour ? 1 : 0;
      const Cycle trip = 2 * route.size();
      receipts = {{++now, 20, route, trip, trip + (is_detour ? detour_wait : direct_wait)}};
    }
    return detours;
  };
  EXPECT_EQ(detours_of_500(0, 0), 0U);
  EXPECT_LT(detours_of_500(50, 100), 25U);
  EXPECT_GT(detours_of_500(200, 0), 450U);
  detours_of_500(0, 0);
  EXPECT_LT(detours_of_500(0, 0), 25U);
}

}  // namespace
}  // namespace flitcube
