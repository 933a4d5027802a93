#include <gmock/gmock.h>

#include "sw/base/input_error.h"
#include "tests/sw/allocators/machine.h"

namespace flitcube {
namespace {

// How many subcubes of `dimension` the allocator finds when nothing else is free.
int subcubes_found(const std::string& name, unsigned cube, unsigned dimension) {
  const Geometry geometry{1, cube, 1};
  CheckedMachine machine(name, geometry);
  int found = 0;
  for (const Partition& subcube : all_partitions(geometry)) {
    if (subcube.block.dimension() != dimension) continue;
    machine.adopt(std::vector{Partition{aligned_block(0, cube)}});
    machine.allocator->release(subcube);
    if (machine.allocator->allocate(subcube.size()) == subcube) ++found;
  }
  return found;
}

TEST(SubcubeRecognition, GrayFindsTwiceWhatBuddyDoesAndCompleteFindsAll) {
  constexpr unsigned kCube = 8;
  int star_choices = 1;
  for (unsigned dimension = 0; dimension <= kCube; ++dimension) {
    const int blocks = 1 << (kCube - dimension);
    const bool proper = dimension > 0 && dimension < kCube;
    EXPECT_EQ(subcubes_found("buddy", kCube, dimension), blocks);
    EXPECT_EQ(subcubes_found("gray", kCube, dimension), proper ? 2 * blocks : blocks);
    EXPECT_EQ(subcubes_found("complete", kCube, dimension), star_choices * blocks);
    star_choices = star_choices * (kCube - dimension) / (dimension + 1);
  }
}

TEST(Buddy, TakesTheLowestBlockEvenIfThatSplitsALargerOne) {
  CheckedMachine machine("buddy", {1, 3, 1});
  machine.hold({"10*", "110"});
  EXPECT_EQ(machine.allocate(1), "000");
  EXPECT_EQ(machine.allocate(2), "01*");
  EXPECT_EQ(machine.allocate(2), "refused");
}

TEST(Gray, WalksTheReflectedCode) {
  CheckedMachine machine("gray", {1, 3, 1});
  EXPECT_EQ(machine.allocate(1), "000");
  EXPECT_EQ(machine.allocate(2), "0*1");
  EXPECT_EQ(machine.allocate(3), "1**");
  EXPECT_EQ(machine.allocate(1), "010");
}

TEST(TwoWay, RoundsUpToTheSmallestShapeWithFewestLevels) {
  const auto allocator = make_allocator("cbfa-cbfr", {8, 7, 1});
  EXPECT_THAT(allocator->shapes_for(1), testing::ElementsAre(Shape{1, 0}));
  EXPECT_THAT(allocator->shapes_for(33), testing::ElementsAre(Shape{3, 4}));
  EXPECT_THAT(allocator->shapes_for(48), testing::ElementsAre(Shape{3, 4}));
  EXPECT_THAT(allocator->shapes_for(57), testing::ElementsAre(Shape{1, 6}));
  EXPECT_TRUE(allocator->shapes_for(1025).empty());
}

TEST(TwoWay, TakesTheHighestLevelsThatAShapeCanUse) {
  CheckedMachine machine("cbfa-cbfr", {4, 4, 1});
  EXPECT_EQ(machine.allocate(12), "0-2:00**");
  EXPECT_EQ(machine.allocate(4), "3:00**");
}

TEST(TwoWay, SplitsAWiderOrATallerPieceFirst) {
  for (const auto& [name, expected] : {std::pair{"cbfa-cbfr", "2:00*"}, {"lbfa-cbfr", "1:00*"}}) {
    CheckedMachine machine(name, {3, 3, 1});
    machine.hold({"0-1:01*", "0-2:1**"});
    EXPECT_EQ(machine.allocate(2), expected) << name;
  }
}

TEST(TwoWay, MergesWithTheCubeBuddyOrTheLevelBuddiesFirst) {
  for (const auto& [name, expected] : {std::pair{"cbfa-cbfr", "0:***"}, {"cbfa-lbfr", "refused"}}) {
    CheckedMachine machine(name, {2, 3, 1});
    machine.hold({"0:0**", "1:1**"});
    machine.release("0:0**");
    EXPECT_EQ(machine.allocate(8), expected) << name;
  }
}

// With the paper's SPLIT, which lists leftover halves unmerged, the last request is refused.
TEST(TwoWay, RecombinesTheHalvesLeftByASplit) {
  CheckedMachine machine("cbfa-cbfr", {2, 3, 1});
  const std::string a = machine.allocate(8);
  const std::string b = machine.allocate(1);
  const std::string c = machine.allocate(2);
  machine.release(a);
  const std::string d = machine.allocate(2);
  for (const std::string& job : {c, b, d}) machine.release(job);
  EXPECT_EQ(machine.allocate(16), "0-1:***");
}

TEST(BestFit, TakesTheSmallestHole) {
  CheckedMachine machine("best-fit", {1, 3, 1});
  machine.hold({"10*", "110"});
  EXPECT_EQ(machine.allocate(1), "111");
}

TEST(BestFit, TakesAnotherShapeOfTheSameSize) {
  for (const auto& [name, expected] :
       {std::pair{"best-fit", "0-1:1**"}, {"cbfa-cbfr", "refused"}}) {
    CheckedMachine machine(name, {2, 3, 1});
    machine.hold({"0-1:0**"});
    EXPECT_EQ(machine.allocate(8), expected) << name;
  }
}

TEST(MakeAllocator, NamesThoseThatServeABanyanHypercube) {
  EXPECT_THAT(
      [] {
        make_allocator("gray", Geometry{2, 3, 1});
      },
      testing::ThrowsMessage<InputError>(testing::HasSubstr("use one of cbfa-cbfr")));
}

}  // namespace
}  // namespace flitcube
