#include "models/router/input_buffer.h"

#include <gtest/gtest.h>

#include <deque>

#include "sw/base/random.h"

namespace flitcube {
namespace {

TEST(InputBuffer, KeepsFlitsOfEveryWidthWholeAndInOrder) {
  Random random(1);
  for (const unsigned flit_bytes : {8U, 16U, 24U, kMaxFlitBytes}) {
    InputBuffer buffer({.flit_bytes = flit_bytes, .buffer_flits = 37});
    std::deque<FlitWires> expected;
    for (std::uint32_t step = 0; step < 2000; ++step) {
      // It fills and drains by turns.
      if (!buffer.is_full() && random.chance(step / 200 % 2 == 0 ? 0.7 : 0.3)) {
        FlitWires flit{.valid = true, .tail = random.chance(0.5), .length = 9, .tag = step};
        const FlitWidth width(flit_bytes);
        for (std::uint64_t& word : width.data(flit)) word = random.next();
        buffer.push(flit);
        expected.push_back(flit);
      } else if (!expected.empty()) {
        ASSERT_TRUE(buffer.front() == expected.front()) << flit_bytes << " bytes, step " << step;
        buffer.pop();
        expected.pop_front();
      }
      ASSERT_EQ(buffer.count(), expected.size());
    }
  }
}

}  // namespace
}  // namespace flitcube
