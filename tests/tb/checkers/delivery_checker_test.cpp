#include "tb/checkers/delivery_checker.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "sw/base/random.h"

namespace flitcube {
namespace {

class Delivered : public testing::Test {
 protected:
  Delivered() { checker.add_image(0, 200); }
  DeliveryChecker checker{2};
};

TEST_F(Delivered, InPiecesAndOutOfOrderIsFine) {
  checker.on_read(0, 0, 200);
  checker.on_write(1, 70, 130);
  checker.on_write(1, 0, 70);
  EXPECT_EQ(checker.failure(), "");
  EXPECT_TRUE(checker.holds_exactly(0, 0));
  EXPECT_TRUE(checker.holds_exactly(1, 200));
}

TEST_F(Delivered, TwiceFails) {
  checker.on_write(1, 70, 130);
  checker.on_write(1, 0, 71);
  EXPECT_EQ(checker.failure(),
            "byte 70 of node 1 was delivered twice, or overwritten before it was sent");
}

TEST_F(Delivered, OverAnUnsentByteFails) {
  checker.on_read(0, 0, 128);
  checker.on_write(0, 0, 129);
  EXPECT_EQ(checker.failure(),
            "byte 128 of node 0 was delivered twice, or overwritten before it was sent");
}

TEST_F(Delivered, FromWhereNothingIsFails) {
  checker.on_read(0, 190, 20);
  EXPECT_EQ(checker.failure(), "byte 200 of node 0 was sent twice, or before it arrived");
}

TEST_F(Delivered, WithAGapOrAStrayByteIsNotTheImage) {
  checker.on_write(1, 0, 199);
  EXPECT_FALSE(checker.holds_exactly(1, 200));
  checker.on_write(1, 199, 2);
  EXPECT_FALSE(checker.holds_exactly(1, 200));
}

TEST(DeliveryChecker, AgreesWithAFlagForEachByte) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    Random random(seed);
    DeliveryChecker checker(1);
    std::vector<bool> holds(24);
    for (bool sound = true; sound;) {
      const auto start = holds.begin() + random.below(20);
      const auto end = start + 1 + random.below(4);
      const bool writes = !*start;
      sound = std::count(start, end, writes) == 0;
      if (!sound && !random.chance(0.05)) {
        sound = true;
        continue;
      }
      (checker.*(writes ? &DeliveryChecker::on_write : &DeliveryChecker::on_read))(
          0, start - holds.begin(), end - start);
      std::fill(start, end, writes);
      ASSERT_EQ(checker.failure().empty(), sound) << "seed " << seed;
    }
  }
}

}  // namespace
}  // namespace flitcube
