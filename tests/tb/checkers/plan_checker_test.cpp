#include "tb/checkers/plan_checker.h"

#include <gmock/gmock.h>

#include "sw/topology/kinds/hypercube.h"

namespace flitcube {
namespace {

MovePlan plan_by(const Hypercube& cube, Strategy strategy) {
  return plan_move(cube, {Subcube(0, 0b11)}, {Subcube(0b100, 0b11000)}, strategy);
}

TEST(PlanChecker, FindsASharedChannel) {
  const Hypercube cube(6);
  EXPECT_EQ(check_disjoint(cube, plan_by(cube, Strategy::kMultipath)), "");
  EXPECT_EQ(check_disjoint(cube, plan_by(cube, Strategy::kEcube)),
            "two paths share the channel 0->4");
}

TEST(PlanChecker, FindsNeighboursThatAreParted) {
  const Hypercube cube(6);
  MovePlan plan = plan_by(cube, Strategy::kSingle);
  EXPECT_EQ(check_mapping(cube, plan), "");
  std::swap(plan.moves[0].to, plan.moves[1].to);
  EXPECT_THAT(check_mapping(cube, plan), testing::HasSubstr("neighbours 0 and 2"));
  plan.moves[0].to = plan.moves[1].to;
  EXPECT_THAT(check_mapping(cube, plan), testing::HasSubstr("do not fill"));
}

}  // namespace
}  // namespace flitcube
