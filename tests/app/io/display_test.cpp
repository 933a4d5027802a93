#include "app/terminal/display.h"

#include <gtest/gtest.h>

namespace flitcube {
namespace {

TEST(Display, FormatsTimesAndTablesForPeople) {
  EXPECT_EQ(format_seconds(0.036), "36.0 ms");
  EXPECT_EQ(format_seconds(0.99999), "1.00 s");
  EXPECT_EQ(format_table({{"job", "nodes"}, {"alpha", "4"}}), "job    nodes\nalpha      4\n");
}

}  // namespace
}  // namespace flitcube
