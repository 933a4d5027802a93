#include "sw/firmware/cube_paths.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <numeric>

#include "sw/base/random.h"
#include "sw/topology/partition.h"

namespace flitcube {
namespace {

CubeMove move_between(const std::string& from, const std::string& to) {
  const Geometry cube{1, static_cast<unsigned>(from.size()), 1};
  return {cube.digits, parse_partition(cube, from).block, parse_partition(cube, to).block};
}

std::string spelt(const Paths& paths) {
  std::string text;
  for (const Path& path : paths) {
    if (!text.empty()) text += "; ";
    for (const Port dimension : path) text += std::to_string(dimension);
  }
  return text;
}

std::string multipath(const CubeMove& move, NodeId node) {
  return spelt(migration_paths(move, node, Strategy::kMultipath));
}

// Empty if all paths end at their targets and no two share a channel.
std::string fault_in(const CubeMove& move, unsigned dimensions, Strategy strategy) {
  std::vector<bool> used(std::size_t{dimensions} << dimensions);
  const unsigned most = dimensions - move.from().dimension() + (move.half_overlaps() ? 1 : 0);
  for (NodeId rank = 0; rank < move.from().size(); ++rank) {
    const NodeId source = move.from().node(rank);
    const NodeId target = move.target_of(source);
    const Paths paths = migration_paths(move, source, strategy);
    if (!move.to().contains(target)) return "a target outside the subcube";
    if (paths.size() != (source == target ? 0 : strategy == Strategy::kMultipath ? most : 1)) {
      return "the wrong number of paths";
    }
    for (const Path& path : paths) {
      NodeId node = source;
      for (const Port dimension : path) {
        if (used[node * dimensions + dimension]) return "a shared channel";
        used[node * dimensions + dimension] = true;
        node ^= NodeId{1} << dimension;
      }
      if (node != target) return "a path that ends elsewhere";
    }
  }
  return "";
}

CubeMove random_move(unsigned dimensions, std::uint64_t seed) {
  Random random(seed);
  std::string from(dimensions, '*');
  const std::size_t bits = 1 + random.below(dimensions);
  std::generate_n(from.begin(), bits, [&] { return "01"[random.below(2)]; });
  std::vector<char> symbols(from.begin(), from.end());
  random.shuffle(symbols);
  from.assign(symbols.begin(), symbols.end());
  random.shuffle(symbols);
  for (char& symbol : symbols) symbol = symbol == '*' ? '*' : "01"[random.below(2)];
  return move_between(from, {symbols.begin(), symbols.end()});
}

TEST(CubePaths, MatchThePapersExampleOfDisjointSubcubes) {
  const CubeMove move = move_between("10*1", "0*00");
  EXPECT_EQ(move.target_of(0b1001), 0b0100);
  EXPECT_EQ(move.target_of(0b1011), 0b0000);
  EXPECT_EQ(multipath(move, 0b1001), "320; 203; 032");
  EXPECT_EQ(multipath(move, 0b1011), "310; 031; 23012");
}

TEST(CubePaths, LeaveTheSharedHalfInPlace) {
  const CubeMove move = move_between("*1*1", "0**1");
  EXPECT_EQ(move.target_of(0b1101), 0b0001);
  EXPECT_EQ(move.target_of(0b1111), 0b0011);
  EXPECT_EQ(multipath(move, 0b1101), "32; 23; 0320");
  EXPECT_EQ(multipath(move, 0b1111), "32; 23; 0320");
  EXPECT_EQ(multipath(move, 0b0101), "");
}

TEST(CubePaths, InDimensionOrderShareChannels) {
  EXPECT_EQ(fault_in(move_between("0000**", "0**100"), 6, Strategy::kEcube), "a shared channel");
}

RC_GTEST_PROP(CubePaths, NeverShareAChannelUpToTheSixteenCube, (std::uint64_t seed)) {
  const unsigned dimensions = *rc::gen::resize(100, rc::gen::inRange(1U, kMaxDimensions + 1));
  const CubeMove move = random_move(dimensions, seed);
  RC_ASSERT(fault_in(move, dimensions, Strategy::kMultipath).empty());
  RC_ASSERT(fault_in(move, dimensions, Strategy::kSingle).empty());
}

RC_GTEST_PROP(CubeMapping, KeepsNeighboursNeighbours, (std::uint64_t seed)) {
  const CubeMove move = random_move(1 + seed % kMaxDimensions, seed);
  const NodeId node = move.from().node(static_cast<NodeId>(scramble(seed)));
  for (Dimensions left = move.from().stars(); left != 0; left &= left - 1) {
    RC_ASSERT(std::has_single_bit(move.target_of(node) ^ move.target_of(node ^ (left & -left))));
  }
}

RC_GTEST_PROP(StepwisePaths, AreKnownToEachNodeOnTheWay, (std::uint64_t seed)) {
  const CubeMove move = random_move(1 + seed % kMaxDimensions, seed);
  NodeId node = move.from().node(static_cast<NodeId>(scramble(seed)));
  for (const Path& path : migration_paths(move, node, Strategy::kStepwise)) {
    for (unsigned step = 0; step <= path.size(); ++step) {
      const Path known = stepwise_path_through(move, node, step);
      RC_ASSERT(std::equal(known.begin(), known.end(), path.begin(), path.end()));
      if (step < path.size()) node ^= NodeId{1} << path[step];
    }
  }
}

}  // namespace
}  // namespace flitcube
