#include "sw/compaction/targets.h"

#include <gmock/gmock.h>

#include <bit>

#include "sw/compaction/eviction.h"
#include "tests/support/layouts.h"

namespace flitcube {
namespace {

using testing::ElementsAre;

constexpr Geometry kCube3{1, 3, 1};
constexpr Geometry kCube6{1, 6, 1};

std::vector<std::string> spelled(const Geometry& geometry, const Targets& targets) {
  std::vector<std::string> texts;
  for (const Partition& target : targets) texts.push_back(to_string(geometry, target));
  return texts;
}

// Every job has kept its shape, and no node is in two of `targets` and `freed`.
bool is_sound(const Geometry& geometry, const Layout& layout, Targets targets,
              const std::optional<Partition>& freed = std::nullopt) {
  for (std::size_t job = 0; job < layout.size(); ++job) {
    if (!targets.at(job).has_shape_of(layout[job].partition)) return false;
  }
  if (freed) targets.push_back(*freed);
  std::vector<unsigned> holders(geometry.node_count());
  for (const Partition& partition : targets) {
    if (!is_valid(geometry, partition)) return false;
    for (const NodeId node : nodes_of(geometry, partition)) ++holders[node];
  }
  return std::ranges::max(holders) <= 1;
}

NodeId nodes_moved(const Layout& layout, const Targets& targets) {
  NodeId nodes = 0;
  for (std::size_t job = 0; job < layout.size(); ++job) {
    if (targets[job] != layout[job].partition) nodes += targets[job].size();
  }
  return nodes;
}

TEST(LargestFree, IsTheLargestOfAllFreePartitions) {
  Random random(1);
  for (const Geometry geometry : {Geometry{1, 0, 1}, {1, 5, 1}, {4, 3, 1}, {3, 2, 2}}) {
    const std::vector<Partition> partitions = all_partitions(geometry);
    for (unsigned trial = 0; trial < 30; ++trial) {
      const Layout layout = random_layout(geometry, random, trial, 4, Subcubes::kAny);
      NodeId largest = 0;
      for (const Partition& partition : partitions) {
        if (partition.size() > largest &&
            is_sound(geometry, layout, places_of(layout), partition)) {
          largest = partition.size();
        }
      }
      EXPECT_EQ(largest_free(geometry, layout), largest);
      EXPECT_TRUE(
          is_sound(geometry, layout, places_of(layout), largest_free_partition(geometry, layout)));
    }
  }
}

TEST(Shapes, HaveAsManyPlacesAsTheNetworkHasPartitions) {
  for (const Geometry geometry : {Geometry{4, 3, 1}, {2, 5, 1}, {3, 3, 2}}) {
    std::size_t places = 0;
    for (const Shape shape : shapes_of(geometry)) {
      places += base_levels(geometry, shape) << (geometry.address_bits() - shape.dimension);
    }
    EXPECT_EQ(places, all_partitions(geometry).size());
  }
}

TEST(PackedTargets, GoTowardZeroLargestFirst) {
  const Layout layout = layout_at(kCube3, {"000", "*10", "*01"});
  EXPECT_THAT(spelled(kCube3, packed_targets(kCube3, layout)), ElementsAre("100", "01*", "00*"));
}

TEST(PackedTargets, LeaveEqualJobsWhereTheyAre) {
  const Layout layout = layout_at(kCube3, {"01*", "10*"});
  EXPECT_THAT(spelled(kCube3, packed_targets(kCube3, layout)), ElementsAre("01*", "00*"));
}

TEST(Targets, FreeTheLargestSubcubeThatTheIdleNodesAllow) {
  Random random(2);
  for (unsigned trial = 0; trial < 300; ++trial) {
    const Layout layout = random_layout(kCube6, random, trial % 100, 1U << trial % 6,
                                        trial % 4 == 0 ? Subcubes::kAligned : Subcubes::kAny);
    for (const Targets& targets :
         {packed_targets(kCube6, layout), frugal_targets(kCube6, layout)}) {
      ASSERT_TRUE(is_sound(kCube6, layout, targets));
      EXPECT_EQ(largest_free(kCube6, moved_to(layout, targets)),
                std::bit_floor(idle_nodes(kCube6, layout)));
    }
  }
}

TEST(Targets, OnABanyanHypercubeFreeTheSameAndNeverLessThanBefore) {
  Random random(3);
  for (const Geometry geometry : {Geometry{4, 3, 1}, {5, 4, 1}, {3, 2, 2}}) {
    for (unsigned trial = 0; trial < 60; ++trial) {
      const Layout layout = random_layout(geometry, random, trial / 2, 16, Subcubes::kAligned);
      const Targets packed = packed_targets(geometry, layout);
      const Targets frugal = frugal_targets(geometry, layout);
      ASSERT_TRUE(is_sound(geometry, layout, packed) && is_sound(geometry, layout, frugal));
      const NodeId freed = largest_free(geometry, moved_to(layout, frugal));
      EXPECT_EQ(freed, largest_free(geometry, moved_to(layout, packed)));
      EXPECT_GE(freed, largest_free(geometry, layout));
    }
  }
}

TEST(FrugalTargets, MoveUnderTwoThirdsOfWhatPackingMoves) {
  Random random(4);
  NodeId frugal = 0;
  NodeId packed = 0;
  for (unsigned trial = 0; trial < 50; ++trial) {
    const Layout layout = random_layout(kCube6, random, 14, 8, Subcubes::kAligned);
    frugal += nodes_moved(layout, frugal_targets(kCube6, layout));
    packed += nodes_moved(layout, packed_targets(kCube6, layout));
  }
  EXPECT_LT(3 * frugal, 2 * packed);
}

TEST(MakeRoom, OnAHypercubeFailsOnlyForWantOfIdleNodes) {
  Random random(5);
  for (unsigned trial = 0; trial < 300; ++trial) {
    const Layout layout = random_layout(kCube6, random, trial % 30, 16, Subcubes::kAny);
    const auto nodes = static_cast<NodeId>(1 + random.below(32));
    const Subcubes subcubes = trial % 2 == 0 ? Subcubes::kAligned : Subcubes::kAny;
    const std::optional<Room> room = make_room(kCube6, layout, nodes, subcubes);
    ASSERT_EQ(room.has_value(), std::bit_ceil(nodes) <= idle_nodes(kCube6, layout));
    if (!room) continue;
    EXPECT_EQ(room->freed.size(), std::bit_ceil(nodes));
    EXPECT_TRUE(subcubes == Subcubes::kAny || is_aligned(room->freed));
    EXPECT_TRUE(is_sound(kCube6, layout, room->targets, room->freed));
  }
}

TEST(MakeRoom, MovesTheJobWithTheFewestBytes) {
  Layout layout = layout_at(kCube3, {"00*", "111"});
  EXPECT_THAT(spelled(kCube3, make_room(kCube3, layout, 4)->targets), ElementsAre("00*", "010"));
  layout[0].bytes = 100;
  EXPECT_THAT(spelled(kCube3, make_room(kCube3, layout, 4)->targets), ElementsAre("10*", "111"));
}

TEST(MakeRoom, MovesNothingIfAnySubcubeWillDoAndOneIsFree) {
  const Layout layout = layout_at(kCube3, {"000", "100"});
  EXPECT_EQ(make_room(kCube3, layout, 4, Subcubes::kAny)->targets, places_of(layout));
  EXPECT_EQ(nodes_moved(layout, make_room(kCube3, layout, 4)->targets), 1);
}

TEST(MakeRoom, ClearsAnUnalignedSubcubeIfThatIsCheaper) {
  const Geometry cube{1, 4, 1};
  const Layout layout = layout_at(cube, {"000*", "100*", "1111"});
  EXPECT_EQ(nodes_moved(layout, make_room(cube, layout, 8)->targets), 2);
  EXPECT_EQ(nodes_moved(layout, make_room(cube, layout, 8, Subcubes::kAny)->targets), 1);
}

TEST(MakeRoom, OnABanyanHypercubeRepacksWhereEvictionFails) {
  const Geometry geometry{5, 4, 1};
  Random random(6);
  unsigned repacked = 0;
  for (unsigned trial = 0; trial < 400; ++trial) {
    const Layout layout = random_layout(geometry, random, 16, 24, Subcubes::kAligned);
    const std::vector<Shape> wanted{shapes_of(geometry)[4 + trial % 6]};
    const std::optional<Room> room = make_room(geometry, layout, wanted);
    if (!room) continue;
    EXPECT_EQ(shape_of(room->freed), wanted.front());
    EXPECT_TRUE(is_sound(geometry, layout, room->targets, room->freed));
    if (!evict_for(geometry, layout, wanted, Subcubes::kAligned)) ++repacked;
  }
  EXPECT_GT(repacked, 0);
}

TEST(MakeRoom, RefusesWhatNoArrangementAllows) {
  const Geometry geometry{2, 2, 1};
  // Four nodes are idle, but the job crosses both levels.
  EXPECT_FALSE(make_room(geometry, layout_at(geometry, {"0-1:0*"}), std::vector<Shape>{{1, 2}}));
  EXPECT_FALSE(make_room(geometry, {}, 9));
}

}  // namespace
}  // namespace flitcube
