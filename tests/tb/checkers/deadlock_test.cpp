#include "tb/checkers/deadlock.h"

#include <gtest/gtest.h>

#include "sw/topology/kinds/hypercube.h"

namespace flitcube {
namespace {

// The second virtual channels close the square. On the first, two packets wait to turn back.
TEST(FindDeadlock, FollowsOnlyTheVirtualChannelsThatAHeadMayTake) {
  const std::vector<Wait> waits{{{0, 0}, 1, {1, 1}}, {{1, 1}, 1, {3, 0}}, {{3, 0}, 1, {2, 1}},
                                {{2, 1}, 1, {0, 0}}, {{1, 1}, 0, {3, 1}}, {{3, 1}, 0, {1, 1}}};
  const Hypercube square(2);
  EXPECT_EQ(find_deadlock(square, {.vcs = 2}, waits).size(), 2U);
  EXPECT_EQ(find_deadlock(square, {.vcs = 2, .vc_choice = VcChoice::kKept}, waits).size(), 4U);
}

}  // namespace
}  // namespace flitcube
