#include "tb/checkers/delivery_checker.h"

#include <gtest/gtest.h>

namespace flitcube {
namespace {

class Delivered : public testing::Test {
 protected:
  Delivered() {
    checker.add_node(0, 300, 200);
    checker.add_node(1, 300, 0);
  }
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

}  // namespace
}  // namespace flitcube
