#include <gmock/gmock.h>

#include <cmath>
#include <map>
#include <set>

#include "sw/base/input_error.h"
#include "sw/base/named.h"
#include "sw/topology/kinds/grid.h"
#include "sw/topology/kinds/hypercube.h"
#include "sw/topology/switched_graph.h"
#include "tb/patterns/pattern.h"
#include "tb/workloads/traffic/arrivals.h"

namespace flitcube {
namespace {

NodeId target_under(const char* pattern, unsigned dimensions, NodeId source) {
  Random random(1);
  return make_pattern(pattern, Hypercube(dimensions), 1).draw(source, random);
}

std::vector<PacketDue> all_of(Arrivals& arrivals) {
  std::vector<PacketDue> all;
  for (PacketDue next = arrivals.next(); next.cycle != kNever; next = arrivals.next()) {
    EXPECT_TRUE(all.empty() || all.back().cycle <= next.cycle);
    all.push_back(next);
  }
  return all;
}

// Of the arrivals of one source, the share that come in the cycle after another.
double share_back_to_back(const std::vector<PacketDue>& arrivals) {
  double count = 0;
  for (std::size_t at = 1; at < arrivals.size(); ++at) {
    if (arrivals[at].cycle == arrivals[at - 1].cycle + 1) ++count;
  }
  return count / static_cast<double>(arrivals.size());
}

TEST(Arrivals, SteadyGapsAreThoseOfTheLogarithm) {
  for (const double chance : {0.00001, 0.003, 0.1, 0.5, 0.999}) {
    const auto arrivals = steady_arrivals(1, chance, kMaxTrafficCycles, Random(7));
    Random random(7);
    Cycle cycle = 0;
    for (unsigned packet = 0; packet < 20'000; ++packet, ++cycle) {
      cycle += static_cast<Cycle>(random.exponential(-1 / std::log1p(-chance)));
      ASSERT_EQ(arrivals->next().cycle, cycle) << chance;
    }
  }
}

TEST(Patterns, PermuteAddressBitsAsTheirNamesSay) {
  EXPECT_EQ(target_under("bitcomp", 6, 0b110100), 0b001011U);
  EXPECT_EQ(target_under("bitrev", 6, 0b110101), 0b101011U);
  EXPECT_EQ(target_under("transpose", 6, 0b110100), 0b100110U);
  EXPECT_EQ(target_under("transpose", 5, 0b11010), 0b01011U);
  EXPECT_EQ(target_under("shuffle", 6, 0b110100), 0b101001U);
}

TEST(Patterns, AllWorkOnASingleNode) {
  for (const std::string& name : names_in(pattern_kinds()))
    EXPECT_EQ(target_under(name.c_str(), 0, 0), 0U);
}

TEST(Patterns, RandpermIsAPermutation) {
  std::set<NodeId> targets;
  for (NodeId node = 0; node < 32; ++node) targets.insert(target_under("randperm", 5, node));
  EXPECT_EQ(targets.size(), 32U);
}

TEST(Patterns, NeighborReachesEveryAdjacentNodeAndNoOther) {
  const Grid mesh({3, 3}, Grid::Kind::kMesh);
  const Pattern pattern = make_pattern("neighbor", mesh, 1);
  Random random(1);
  std::set<NodeId> targets;
  for (int draw = 0; draw < 100; ++draw) targets.insert(pattern.draw(1, random));
  EXPECT_THAT(targets, testing::ElementsAre(0, 2, 4));
}

TEST(Patterns, NeighborReachesTheNearestEndpointsBeyondSwitches) {
  const auto network =
      make_switched_graph("", {{0, 4}, {1, 4}, {2, 4}, {3, 5}, {4, 5}}, {4, {0, 1, 2, 3}});
  const Pattern pattern = make_pattern("neighbor", *network, 1);
  EXPECT_THAT(pattern.other_targets(0), testing::ElementsAre(1, 2));
  EXPECT_THAT(pattern.other_targets(3), testing::ElementsAre(0, 1, 2));
  Random random(1);
  EXPECT_THAT(pattern.draw(1, random), testing::AnyOf(0U, 2U));
}

TEST(Patterns, FollowTheCoordinatesOfAGrid) {
  Random random(1);
  const auto target = [&](const char* pattern, const char* network, NodeId source) {
    return make_pattern(pattern, *make_topology(network), 1).draw(source, random);
  };
  EXPECT_EQ(target("tornado", "torus:8x5", 6 + 8 * 1), 1 + 8 * 3U);
  EXPECT_EQ(target("tornado", "cube:4", 12), 3U);
  EXPECT_EQ(target("transpose", "mesh:6x6", 1 + 6 * 4), 4 + 6 * 1U);
  EXPECT_EQ(target("bitcomp", "mesh:3x5", 0 + 3 * 1), 2 + 3 * 3U);
}

TEST(Patterns, AHotspotTakesItsShareOnTopOfUniformTraffic) {
  const Pattern pattern = make_pattern("hotspot:5:0.3", Hypercube(3), 1);
  Random random(1);
  double hits = 0;
  for (int draw = 0; draw < 20'000; ++draw) hits += pattern.draw(0, random) == 5 ? 1 : 0;
  EXPECT_NEAR(hits / 20'000, 0.3 + 0.7 / 8, 0.01);
}

TEST(Patterns, RefuseWhatHasNoMeaning) {
  const Grid mesh({3, 3}, Grid::Kind::kMesh);
  for (const char* text : {"", ":", "cyclone", "bitrev", "uniform:3", "hotspot:9", "hotspot:1:2"}) {
    EXPECT_THROW(make_pattern(text, mesh, 1), InputError) << text;
  }
}

TEST(Arrivals, SteadyOnesGiveEveryNodeItsRate) {
  for (const double rate : {0.05, 1.0, 2.5}) {
    const Cycle horizon = static_cast<Cycle>(10'000 / rate);
    std::map<NodeId, double> counts;
    for (const PacketDue& arrival : all_of(*steady_arrivals(3, rate, horizon, Random(1)))) {
      ++counts[arrival.source];
    }
    for (NodeId node = 0; node < 3; ++node) EXPECT_NEAR(counts[node], 10'000, 300) << rate;
  }
}

TEST(Arrivals, NoneComeAtRateZero) {
  EXPECT_EQ(steady_arrivals(4, 0, kMaxCycle, Random(1))->next().cycle, kNever);
  EXPECT_EQ(steady_arrivals(4, 1e-300, kMaxCycle, Random(1))->next().cycle, kNever);
  EXPECT_EQ(bursty_arrivals(4, 0, {2, 2}, kMaxCycle, Random(1))->next().cycle, kNever);
}

TEST(Arrivals, BurstsKeepTheMeanRateAndBunchThePackets) {
  const auto arrivals = all_of(*bursty_arrivals(1, 0.1, {20, 60}, 400'000, Random(1)));
  EXPECT_NEAR(static_cast<double>(arrivals.size()), 40'000, 1600);
  EXPECT_NEAR(share_back_to_back(arrivals), 0.4 * 19 / 20, 0.02);
}

TEST(Arrivals, AFlowSendsOnlyStrictlyInsideItsWindow) {
  std::vector<Cycle> cycles;
  for (const PacketDue& arrival :
       all_of(*flow_arrivals(2, {{0, 1, 1, 1, 2, 5, 10}}, 20, Random(1)))) {
    cycles.push_back(arrival.cycle);
  }
  EXPECT_THAT(cycles, testing::ElementsAre(3, 4, 13, 14));
}

TEST(Arrivals, AFlowRepeatsWithItsOwnChance) {
  const auto arrivals = all_of(*flow_arrivals(2, {{0, 1, 0.1, 0.7}}, 100'000, Random(1)));
  EXPECT_NEAR(share_back_to_back(arrivals), 0.7, 0.02);
  EXPECT_NEAR(static_cast<double>(arrivals.size()), 100'000 * 0.1 / (0.1 + 0.3), 1000);
}

TEST(Arrivals, FlowsOfOneSourceEachGetTheirRate) {
  const std::vector<Flow> flows{{0, 1, 0.1, 0.1}, {0, 2, 0.3, 0.3, 0, 51, 100}};
  std::map<NodeId, double> counts;
  for (const PacketDue& arrival : all_of(*flow_arrivals(3, flows, 100'000, Random(1)))) {
    ++counts[arrival.target.value()];
  }
  EXPECT_NEAR(counts[1], 10'000, 300);
  EXPECT_NEAR(counts[2], 15'000, 400);
}

}  // namespace
}  // namespace flitcube
