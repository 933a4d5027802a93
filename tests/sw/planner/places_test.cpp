#include <gtest/gtest.h>

#include <map>
#include <set>
#include <tuple>

#include "sw/planner/move_plan.h"
#include "sw/topology/channel_dependencies.h"
#include "tb/migration/timing_of.h"
#include "tests/support/networks.h"
#include "tests/support/random_links.h"
#include "tests/support/refusal.h"

namespace flitcube {
namespace {

constexpr ByteCount kImageBytes = 4096;

// A random tree and some more links, which may be parallel.
std::unique_ptr<Topology> random_multigraph(Random& random) {
  const NodeId nodes = 2 + random.below(14);
  std::vector<Edge> links;
  for (NodeId node = 1; node < nodes; ++node) links.emplace_back(node, random.below(node));
  for (auto more = random.below(nodes); more > 0; --more) {
    const NodeId node = 1 + random.below(nodes - 1);
    links.emplace_back(node, random.below(node));
  }
  return make_graph("graph", links);
}

std::unique_ptr<Topology> any_network(Random& random) {
  if (random.chance(0.3)) return random_switched_graph(random);
  if (random.chance(0.4)) return random_multigraph(random);
  const char* const name = one_of(random, {"mesh:4x3", "torus:4x4", "cube:4", "bh:3,2,2"});
  return with_random_failures(name, random.below(2), random);
}

std::pair<Place, Place> random_places(const Topology& network, Random& random) {
  std::pair places(whole_network(network), whole_network(network));
  const std::size_t size = 1 + random.below(network.endpoint_count());
  for (Place* const place : {&places.first, &places.second}) {
    random.shuffle(place->nodes);
    place->nodes.resize(size);
  }
  return places;
}

MovePlan plan_lists(const Topology& network, const char* from, const char* to,
                    Strategy strategy = Strategy::kMultipath) {
  return plan_move(network, parse_place(network, from), parse_place(network, to), strategy);
}

// Every byte goes to its target on working links, through routers only, and alone on its channels.
void expect_whole_and_apart(const Topology& network, const MovePlan& plan) {
  std::map<Edge, ByteCount> sent;
  for (const Phase& phase : schedule_of(plan, kImageBytes)) {
    std::set<std::pair<NodeId, Port>> taken;
    for (const PlannedImage& image : std::get<PlannedMove>(phase).images) {
      for (const PlannedSend& send : image.sends) {
        const std::vector<NodeId> nodes = network.nodes_on(image.from, send.route);
        ASSERT_EQ(nodes.back(), image.to);
        for (std::size_t hop = 0; hop < send.route.size(); ++hop) {
          ASSERT_TRUE(hop == 0 || network.has_router(nodes[hop]));
          ASSERT_TRUE(taken.emplace(nodes[hop], send.route[hop].port).second);
        }
        sent[{image.from, image.to}] += send.bytes;
      }
    }
  }
  for (std::size_t rank = 0; rank < plan.from.nodes.size(); ++rank) {
    const Edge pair(plan.from.nodes[rank], plan.to.nodes[rank]);
    ASSERT_EQ(sent[pair], pair.first == pair.second ? 0 : kImageBytes);
  }
}

TEST(PlannerOnAnyNetwork, NeverSharesAChannelAndKeepsWithinItsBound) {
  Random random(1);
  for (int trial = 0; trial < 300; ++trial) {
    const auto network = any_network(random);
    const auto [from, to] = random_places(*network, random);
    for (const Strategy strategy : {Strategy::kMultipath, Strategy::kSingle}) {
      const MovePlan plan = plan_move(*network, from, to, strategy);
      ASSERT_NO_FATAL_FAILURE(expect_whole_and_apart(*network, plan)) << trial;
      ASSERT_LE(plan.paths_per_node, plan.path_bound * plan.rounds + 1e-6) << trial;
    }
  }
}

TEST(PlannerOnAnyNetwork, NeverSharesAChannelOfUnequalLinks) {
  Random random(2);
  for (int trial = 0; trial < 100; ++trial) {
    const auto network = with_random_links(any_network(random), random);
    const auto [from, to] = random_places(*network, random);
    const MovePlan plan =
        plan_move(*network, from, to, one_of(random, {Strategy::kMultipath, Strategy::kSingle}),
                  timing_of(*network, Config{}), kImageBytes);
    ASSERT_NO_FATAL_FAILURE(expect_whole_and_apart(*network, plan)) << trial;
  }
}

TEST(PlannerOnAnyNetwork, StepsFromEndpointToEndpointWithOneImageOnEach) {
  Random random(3);
  for (int trial = 0; trial < 300; ++trial) {
    const auto network = any_network(random);
    const ChannelTable wiring(*network);
    const auto [from, to] = random_places(*network, random);
    std::map<NodeId, NodeId> targets;
    for (std::size_t rank = 0; rank < from.nodes.size(); ++rank) {
      if (from.nodes[rank] != to.nodes[rank]) targets[from.nodes[rank]] = to.nodes[rank];
    }
    for (const Phase& phase : schedule_of(plan_move(*network, from, to, Strategy::kStepwise), 8)) {
      ChannelDependencies turns(wiring);
      turns.refuse_u_turns();
      std::map<NodeId, NodeId> moved;
      for (const PlannedImage& image : std::get<PlannedMove>(phase).images) {
        ASSERT_LT(image.to, network->endpoint_count());
        ASSERT_EQ(network->nodes_on(image.from, image.sends.at(0).route).back(), image.to);
        ASSERT_TRUE(turns.admit(image.from, image.sends[0].route));
        moved[image.to] = targets.at(image.from);
      }
      ASSERT_EQ(moved.size(), targets.size());
      targets = moved;
    }
    for (const auto& [node, target] : targets) ASSERT_EQ(node, target);
  }
}

TEST(PlannerOnAnyNetwork, UsesEveryLinkThatANodeHas) {
  EXPECT_EQ(plan_lists(*make_topology("torus:4x4"), "nodes:0", "nodes:10").paths_per_node, 4);
  EXPECT_EQ(plan_lists(*make_topology("mesh:4x4"), "nodes:0", "nodes:10").paths_per_node, 2);
  const auto parallel = make_graph("pair", {{0, 1}, {0, 1}, {0, 1}});
  EXPECT_EQ(plan_lists(*parallel, "nodes:0-1", "nodes:1-0").paths_per_node, 3);
  const auto plugged = make_switched_graph("two", {{0, 2}, {1, 3}, {2, 3}, {2, 3}}, {2, {0, 1}});
  EXPECT_EQ(plan_lists(*plugged, "nodes:0", "nodes:1").paths_per_node, 1);
}

TEST(PlannerOnAnyNetwork, SeesThatHalvesWhichChangePlacesMustCross) {
  // Each way, 32 images cross 8 channels.
  const MovePlan plan = plan_lists(*make_topology("mesh:8x8"), "nodes:0-63", "nodes:32-63,0-31");
  EXPECT_EQ(plan.rounds, 4);
  EXPECT_GE(plan.path_bound, 0.25);
  EXPECT_LT(plan.path_bound, 0.3);
}

TEST(PlannerOnAnyNetwork, TakesTheNetworksRoutesForEcubeUnlessTheyNeedClasses) {
  const auto torus = make_topology("torus:5x5");
  EXPECT_EQ(plan_lists(*torus, "nodes:4", "nodes:20", Strategy::kEcube).moves.at(0).routes,
            std::vector<Route>{torus->route(4, 20)});
  EXPECT_REFUSED(
      plan_lists(*make_topology("torus:5x5", 2), "nodes:4", "nodes:20", Strategy::kEcube),
      "two classes of virtual channel");
}

TEST(PlannerOnAnyNetwork, RefusesWhatIsTooFarOrTooLarge) {
  EXPECT_REFUSED(plan_lists(*make_topology("mesh:200x200"), "nodes:0", "nodes:39999"),
                 "node 0 is 398 hops from its target");
  EXPECT_REFUSED(plan_lists(*make_topology("cube:16"), "nodes:0-4999", "nodes:5000-9999"),
                 "takes up to 4096");
}

TEST(PlannerOnAnyNetwork, StopsWhenItsCallerCancels) {
  struct Impatient : Context {
    bool is_cancelled() const override { return true; }
  };
  const auto mesh = make_topology("mesh:4x4");
  EXPECT_THROW(plan_move(*mesh, Place{{0}}, Place{{5}}, Strategy::kSingle, {}, 0, Impatient()),
               Cancelled);
}

}  // namespace
}  // namespace flitcube
