#include "sw/planner/move_plan.h"

#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <set>
#include <tuple>

#include "sw/planner/congestion_planner.h"
#include "sw/planner/flow/flow_bound.h"
#include "sw/planner/symmetric_paths.h"
#include "tests/support/networks.h"

namespace flitcube {
namespace {

using PartitionPair = std::pair<Partition, Partition>;

MovePlan planned(const Topology& network, const char* from, const char* to,
                 Strategy strategy = Strategy::kMultipath) {
  const Geometry geometry = network.geometry().value();
  return plan_move(network, parse_partition(geometry, from), parse_partition(geometry, to),
                   strategy);
}

std::vector<PartitionPair> all_moves(const Topology& network) {
  const std::vector<Partition> all = all_partitions(network.geometry().value());
  std::vector<PartitionPair> moves;
  for (const Partition& from : all) {
    for (const Partition& to : all) {
      if (from != to && from.has_shape_of(to)) moves.emplace_back(from, to);
    }
  }
  return moves;
}

PartitionPair random_move(const std::vector<Partition>& all, Random& random) {
  for (;;) {
    const Partition from = all[random.below(all.size())];
    const Partition to = all[random.below(all.size())];
    if (from != to && from.has_shape_of(to)) return {from, to};
  }
}

// Every route follows working links to its target, and no two of a round share a channel.
bool is_disjoint(const Topology& network, const MovePlan& plan) {
  std::set<std::tuple<unsigned, NodeId, NodeId>> used;
  for (const NodeMove& move : plan.moves) {
    if (move.from != move.to && move.routes.size() < plan.paths_per_node) return false;
    for (const Route& route : move.routes) {
      const std::vector<NodeId> nodes = network.nodes_on(move.from, route);
      if (nodes.back() != move.to || move.round >= plan.rounds) return false;
      for (std::size_t hop = 1; hop < nodes.size(); ++hop) {
        if (!used.emplace(move.round, nodes[hop - 1], nodes[hop]).second) return false;
      }
    }
  }
  return plan.paths_per_node > 0;
}

std::vector<Edge> moving_pairs(const MovePlan& plan) {
  std::vector<Edge> pairs;
  for (const NodeMove& move : plan.moves) {
    if (move.from != move.to) pairs.emplace_back(move.from, move.to);
  }
  return pairs;
}

double tightest_cut(const Topology& network, const std::vector<Edge>& pairs) {
  const std::vector<Edge> links = links_of(network);
  double tightest = network.port_count();
  for (unsigned side = 0; side < 1U << network.node_count(); ++side) {
    const auto inside = [side](NodeId node) { return static_cast<int>(side >> node & 1); };
    int surplus = 0;
    for (const auto& [from, to] : pairs) surplus += inside(from) - inside(to);
    if (surplus <= 0) continue;
    double channels = 0;
    for (const auto& [one, other] : links) channels += inside(one) ^ inside(other);
    tightest = std::min(tightest, channels / surplus);
  }
  return tightest;
}

TEST(FlowBound, IsTheTightestOfAllCuts) {
  Random random(1);
  for (std::size_t trial = 0; trial < 40; ++trial) {
    const auto network = with_random_failures("bh:3,2,2", trial % 4, random);
    const std::vector<Edge> pairs = {{0, 8 + trial % 4}, {1, 7}, {2, 6}, {3 + trial % 2, 5}};
    EXPECT_DOUBLE_EQ(flow_bound(ChannelTable(*network), pairs), tightest_cut(*network, pairs));
  }
}

TEST(FlowBound, IsTheTightestOfAllCutsWhereNodesStandForTheirMirrorImages) {
  for (const char* name : {"bh:3,2,2", "bh:2,1,4"}) {
    const auto network = make_topology(name);
    for (const auto& [from, to] : all_moves(*network)) {
      if (from.block.dimension() == 0) continue;
      const MovePlan plan = plan_move(*network, from, to, Strategy::kEcube);
      ASSERT_DOUBLE_EQ(plan.path_bound, tightest_cut(*network, moving_pairs(plan)));
    }
  }
}

TEST(FlowBound, OfAHealthyHypercubeHasAClosedForm) {
  const auto cube = make_topology("cube:4");
  const ChannelTable wiring(*cube);
  for (const auto& [from, to] : all_moves(*cube)) {
    const MovePlan plan = plan_move(*cube, from, to, Strategy::kMultipath);
    ASSERT_DOUBLE_EQ(plan.path_bound, flow_bound(wiring, moving_pairs(plan)));
    ASSERT_EQ(plan.paths_per_node, std::floor(plan.path_bound));
    ASSERT_TRUE(plan.self_routed);
  }
}

TEST(FlowBound, CanBeOutOfReachWhenAddressesRotate) {
  const auto network = make_topology("bh:3,3,4");
  const MovePlan plan = planned(*network, "0-1:******", "1-2:******");
  EXPECT_EQ(plan.path_bound, 4);
  EXPECT_EQ(plan.paths_per_node, 3);
  EXPECT_TRUE(is_disjoint(*network, plan));
}

TEST(Planner, ReachesTheBoundOnEveryMoveOfASmallNetwork) {
  const auto network = make_topology("bh:4,3,2");
  for (const auto& [from, to] : all_moves(*network)) {
    const MovePlan plan = plan_move(*network, from, to, Strategy::kMultipath);
    ASSERT_TRUE(is_disjoint(*network, plan));
    ASSERT_EQ(plan.paths_per_node, std::floor(plan.path_bound));
  }
}

TEST(Planner, ReachesTheBoundOnLargeMoves) {
  const auto network = make_topology("bh:4,8,2");
  for (const auto& [from, to] : {std::pair("0:0*******", "3:1*******"),
                                 {"0-1:00******", "2-3:11******"},
                                 {"1-2:01******", "0-1:00******"},
                                 {"1:00******", "2:00******"}}) {
    const MovePlan plan = planned(*network, from, to);
    EXPECT_TRUE(is_disjoint(*network, plan));
    EXPECT_EQ(plan.paths_per_node, std::floor(plan.path_bound)) << from;
  }
}

TEST(SymmetricPaths, AreDisjointAndReachTheBoundBetweenPartitionsThatAreApart) {
  Random random(3);
  for (const char* name : {"bh:4,8,2", "bh:6,6,2", "bh:3,4,4"}) {
    const auto network = make_topology(name);
    const Geometry geometry = network->geometry().value();
    const HealthyDistances distances(geometry);
    std::vector<Partition> all = all_partitions(geometry);
    std::erase_if(all, [&](const Partition& each) {
      return each.levels > 2 || each.block.dimension() + 2 != geometry.address_bits();
    });
    for (unsigned trial = 0; trial < 12; ++trial) {
      const auto [from, to] = random_move(all, random);
      if (from.block == to.block) continue;
      MovePlan plan = plan_move(*network, from, to, Strategy::kEcube);
      plan.moves = symmetric_paths(geometry, distances, plan, kMaxPorts);
      plan.paths_per_node = static_cast<unsigned>(plan.path_bound);
      ASSERT_EQ(plan.moves.size(), from.size());
      ASSERT_TRUE(is_disjoint(*network, plan))
          << name << ' ' << to_string(geometry, from) << ' ' << to_string(geometry, to);
    }
  }
}

TEST(Planner, ReachesTheBoundForAThousandNodes) {
  const auto rotates = std::pair("1-2:01*********", "0-1:10*********");
  const auto healthy = make_topology("bh:4,11,2");
  const auto damaged = without_links(make_topology("bh:4,11,2"), {{2560, 2561}, {1024, 1028}});
  for (const Topology* network : {healthy.get(), damaged.get()}) {
    const MovePlan plan = planned(*network, rotates.first, rotates.second);
    EXPECT_EQ(plan.path_bound, 3);
    EXPECT_EQ(plan.paths_per_node, 3);
    EXPECT_TRUE(is_disjoint(*network, plan));
  }
  const auto tall = make_topology("bh:6,9,2");
  const MovePlan plan = planned(*tall, "0-2:*********", "3-5:*********");
  EXPECT_EQ(plan.rounds, 2);
  EXPECT_TRUE(is_disjoint(*tall, plan));
}

TEST(Planner, LeavesThePathsToTheNodesOnlyWhereTheirsAreAsMany) {
  const auto network = make_topology("bh:4,3,2");
  const MovePlan tall = planned(*make_topology("bh:3,4,2"), "0-2:00**", "0-2:11**");
  EXPECT_TRUE(tall.self_routed);
  EXPECT_EQ(tall.paths_per_node, 2);
  EXPECT_TRUE(std::holds_alternative<SelfRoutedMove>(schedule_of(tall, 64).at(0)));
  const MovePlan flat = planned(*network, "1:0**", "1:1**");
  EXPECT_FALSE(flat.self_routed);
  EXPECT_GT(flat.paths_per_node, 1);
}

TEST(Planner, UsesRoundsWhenManyLevelsCrossOneBoundary) {
  const auto network = make_topology("bh:6,5,2");
  for (const Strategy strategy : {Strategy::kMultipath, Strategy::kSingle}) {
    const MovePlan plan = planned(*network, "0-2:*****", "3-5:*****", strategy);
    EXPECT_DOUBLE_EQ(plan.path_bound, 2.0 / 3);
    EXPECT_EQ(plan.rounds, 2);
    EXPECT_TRUE(is_disjoint(*network, plan));
    EXPECT_EQ(schedule_of(plan, 64).size(), 2);
  }
}

TEST(Planner, GivesASparseRoundMorePaths) {
  const auto network = without_links(make_topology("cube:5"), {{3, 19}});
  const MovePlan plan = planned(*network, "0****", "1****");
  EXPECT_DOUBLE_EQ(plan.path_bound, 15.0 / 16);
  EXPECT_TRUE(is_disjoint(*network, plan));
  for (const NodeMove& move : plan.moves) {
    EXPECT_EQ(move.round, move.from == 3 ? 1 : 0);
    EXPECT_EQ(move.routes.size(), move.from == 3 ? 4 : 1);
  }
}

TEST(Planner, LosesAtMostOnePathToOneFailedLink) {
  const auto healthy = make_topology("cube:4");
  for (const NodeId neighbour : {1, 8}) {
    const auto network = without_links(make_topology("cube:4"), {{0, neighbour}});
    for (const auto& [from, to] : all_moves(*healthy)) {
      const MovePlan plan = plan_move(*network, from, to, Strategy::kMultipath);
      ASSERT_TRUE(is_disjoint(*network, plan));
      ASSERT_GE(plan.paths_per_node + 1,
                plan_move(*healthy, from, to, Strategy::kMultipath).paths_per_node);
    }
  }
}

// Follows every image through the steps, and checks that no node ever holds two.
void expect_sound_steps(const Topology& network, const MovePlan& plan) {
  std::map<NodeId, NodeId> targets;
  for (const auto& [from, to] : moving_pairs(plan)) targets[from] = to;
  for (const Phase& phase : schedule_of(plan, 8)) {
    std::map<NodeId, NodeId> moved;
    for (const PlannedImage& image : std::get<PlannedMove>(phase).images) {
      ASSERT_LE(image.sends.at(0).route.size(), 1);
      ASSERT_EQ(network.nodes_on(image.from, image.sends[0].route).back(), image.to);
      moved[image.to] = targets.at(image.from);
    }
    ASSERT_EQ(moved.size(), targets.size());
    targets = moved;
  }
  for (const auto& [node, target] : targets) EXPECT_EQ(node, target);
}

TEST(Planner, ServesEveryStrategyAroundFailedLinks) {
  Random random(2);
  for (const char* name : {"cube:7", "bh:4,3,2", "bh:3,2,4"}) {
    const std::vector<Partition> all = all_partitions(make_topology(name)->geometry().value());
    for (std::size_t trial = 0; trial < 60; ++trial) {
      const auto network = with_random_failures(name, 1 + trial % 3, random);
      const auto [from, to] = random_move(all, random);
      ASSERT_TRUE(is_disjoint(*network, plan_move(*network, from, to, Strategy::kMultipath)));
      const MovePlan single = plan_move(*network, from, to, Strategy::kSingle);
      ASSERT_TRUE(is_disjoint(*network, single));
      ASSERT_EQ(single.paths_per_node, 1);
      for (const NodeMove& move : plan_move(*network, from, to, Strategy::kEcube).moves) {
        if (move.from == move.to) continue;
        ASSERT_EQ(move.routes, std::vector<Route>{network->route(move.from, move.to)});
      }
      const MovePlan stepwise = plan_move(*network, from, to, Strategy::kStepwise);
      if (!stepwise.self_routed) expect_sound_steps(*network, stepwise);
    }
  }
}

TEST(Planner, StepsAWholeMachineOfImagesPastEachOther) {
  const auto network = make_topology("bh:4,4,2");
  expect_sound_steps(*network, planned(*network, "0-2:****", "1-3:****", Strategy::kStepwise));
}

TEST(PlannedSends, CoverTheImageAndAreNeverEmpty) {
  const MovePlan plan = planned(*make_topology("bh:4,3,2"), "1:000", "2:111");
  ASSERT_EQ(plan.paths_per_node, 7);
  for (const ByteCount bytes : {1U, 6U, 100U, kMaxImageBytes}) {
    const Schedule schedule = schedule_of(plan, bytes);
    ByteCount covered = 0;
    for (const PlannedSend& send : std::get<PlannedMove>(schedule.at(0)).images.at(0).sends) {
      EXPECT_EQ(send.offset, covered);
      EXPECT_GT(send.bytes, 0);
      EXPECT_LE(send.bytes, divide_rounding_up(bytes, 7U));
      covered += send.bytes;
    }
    EXPECT_EQ(covered, bytes);
  }
}

TEST(CongestionPlanner, MendsARouteOnlyWithChannelsThatAreFree) {
  const Distances distances(Geometry{1, 2, 1});
  const CongestionPlanner planner(ChannelTable(*without_links(make_topology("cube:2"), {{0, 1}})),
                                  distances);
  const Route broken{{0}};
  std::vector<Connection> connections{{0, 1, broken}, {2, 3, {{0}}}};
  planner.mend(connections, 1);
  EXPECT_EQ(connections[0].route, broken);
  connections[1].round = 1;
  planner.mend(connections, 2);
  EXPECT_EQ(connections[0].route, (Route{{1}, {0}, {1}}));
}

TEST(CongestionPlanner, GivesUpWhereThereIsNoRoom) {
  const Distances distances(Geometry{1, 2, 1});
  const CongestionPlanner planner(ChannelTable(*make_topology("cube:2")), distances);
  std::vector<Connection> connections(3, {0, 3});
  EXPECT_FALSE(planner.separate(connections));
  EXPECT_TRUE(planner.separate(connections, 2));
}

}  // namespace
}  // namespace flitcube
