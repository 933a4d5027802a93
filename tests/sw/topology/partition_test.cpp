#include "sw/topology/partition.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <map>
#include <set>

#include "tests/support/networks.h"
#include "tests/support/refusal.h"

namespace flitcube {
namespace {

constexpr Geometry kBh432{4, 3, 1};

TEST(Partitions, NumberAsCountedByBruteForce) {
  const std::pair<Geometry, std::size_t> totals[] = {
      {{2, 3, 1}, 37},   {kBh432, 76},      {{3, 5, 1}, 250},    {{2, 9, 1}, 2557},
      {{4, 8, 1}, 2742}, {{8, 7, 1}, 2506}, {{11, 10, 1}, 26534}};
  for (const auto& [geometry, total] : totals) EXPECT_EQ(all_partitions(geometry).size(), total);
}

TEST(Partitions, OfEachShapeNumberAsTheCorrectedTheoremSays) {
  for (const Geometry geometry : {kBh432, Geometry{8, 7, 1}, Geometry{3, 3, 2}}) {
    std::map<std::pair<unsigned, unsigned>, unsigned> counts;
    for (const Partition& partition : all_partitions(geometry)) {
      ++counts[{partition.levels, partition.block.dimension() / geometry.digit_bits}];
    }
    for (const auto& [shape, count] : counts) {
      const auto [levels, width] = shape;
      const unsigned bases =
          levels == 1 ? geometry.levels : std::min(width, geometry.levels - 1) + 2 - levels;
      EXPECT_EQ(count, bases << (geometry.digits - width) * geometry.digit_bits);
    }
  }
}

TEST(Partitions, OfAHypercubeAreAllItsSubcubes) {
  const std::vector<Partition> all = all_partitions({1, 10, 1});
  const auto is_aligned = [](const Partition& one) {
    return std::has_single_bit(one.block.stars() + 1);
  };
  EXPECT_EQ(all.size(), 59049);
  EXPECT_EQ(std::count_if(all.begin(), all.end(), is_aligned), 2047);
}

TEST(Partitions, AreReadAsTheyAreWritten) {
  for (const Geometry geometry : {kBh432, Geometry{1, 4, 1}, Geometry{3, 2, 2}, Geometry{}}) {
    for (const Partition& partition : all_partitions(geometry)) {
      EXPECT_EQ(parse_partition(geometry, to_string(geometry, partition)), partition);
    }
  }
  EXPECT_THAT(nodes_of(kBh432, parse_partition(kBh432, " 0 - 1 : 11X ")),
              testing::ElementsAre(6, 7, 14, 15));
}

TEST(Partitions, AreRefusedWithTheRuleThatTheyBreak) {
  const std::pair<const char*, const char*> cases[] = {
      {"0**", "LEVELS:BITS"},      {"4:0**", "top level is 3"}, {"2-4:***", "top level is 3"},
      {"1-0:0**", "rising range"}, {":0**", "rising range"},    {"0:*0*", "aligned block"},
      {"2-3:0**", "b+l-1 <= w"},   {"0:0*", "3 bits, not 2"},   {"0:02*", "made of 0, 1 and *"},
      {"0-1:000", "b+l-1 <= w"}};
  for (const auto& refused : cases) {
    EXPECT_REFUSED(parse_partition(kBh432, refused.first), refused.second);
  }
  EXPECT_REFUSED(parse_partition({3, 2, 2}, "0:000*"), "whole base-4 digits");
}

TEST(MovedJob, CannotChangeShape) {
  const auto move = [] {
    targets_of(kBh432, parse_partition(kBh432, "0:***"), parse_partition(kBh432, "0-1:0**"));
  };
  EXPECT_REFUSED(move(), "differ in shape");
}

void expect_neighbours_kept(const Geometry& geometry, const std::set<Edge>& links,
                            const Partition& from, const Partition& to) {
  const std::vector<NodeId> nodes = nodes_of(geometry, from);
  std::vector<NodeId> targets = targets_of(geometry, from, to);
  for (std::size_t high = 0; high < nodes.size(); ++high) {
    for (std::size_t low = 0; low < high; ++low) {
      if (!links.contains({nodes[low], nodes[high]})) continue;
      ASSERT_TRUE(links.contains(std::minmax(targets[low], targets[high])));
    }
  }
  std::sort(targets.begin(), targets.end());
  EXPECT_EQ(targets, nodes_of(geometry, to));
}

TEST(MovedJob, FillsItsNewPlaceAndKeepsItsNeighbours) {
  for (const char* name : {"bh:4,3,2", "bh:5,4,2", "bh:3,2,4", "cube:4"}) {
    const auto network = make_topology(name);
    const Geometry geometry = network->geometry().value();
    const std::vector<Edge> list = links_of(*network);
    const std::set<Edge> links(list.begin(), list.end());
    const std::vector<Partition> all = all_partitions(geometry);
    for (const Partition& from : all) {
      for (const Partition& to : all) {
        if (from.size() > 1 && from.has_shape_of(to))
          expect_neighbours_kept(geometry, links, from, to);
      }
    }
  }
}

}  // namespace
}  // namespace flitcube
