#include "sw/compaction/serial.h"

#include <gmock/gmock.h>

#include "tests/support/layouts.h"

namespace flitcube {
namespace {

// `waits[a][b]`: job b is on a's target.
std::vector<std::vector<bool>> direct_waits(const Layout& layout, const Targets& targets) {
  std::vector<std::vector<bool>> waits(layout.size());
  for (std::size_t job = 0; job < layout.size(); ++job) {
    for (const Job& other : layout) {
      waits[job].push_back(targets[job].block.overlaps(other.partition.block));
    }
  }
  return waits;
}

std::vector<std::vector<bool>> closure(std::vector<std::vector<bool>> waits) {
  for (std::size_t via = 0; via < waits.size(); ++via) {
    for (std::vector<bool>& row : waits) {
      for (std::size_t to = 0; row[via] && to < row.size(); ++to)
        row[to] = row[to] || waits[via][to];
    }
  }
  return waits;
}

TEST(SerialOrder, LetsTheJobOnATargetLeaveFirst) {
  const Geometry cube{1, 3, 1};
  const Layout layout = layout_at(cube, {"11*", "000", "01*"});
  EXPECT_THAT(serial_order(cube, layout, packed_targets(cube, layout)), testing::ElementsAre(1, 0));
}

TEST(SerialOrder, MovesEachJobOnceAndEarlyOnlyToBreakACycle) {
  const Geometry cube{1, 5, 1};
  Random random(1);
  unsigned early = 0;
  for (unsigned trial = 0; trial < 200; ++trial) {
    const Layout layout = random_layout(cube, random, trial % 40, 8, Subcubes::kAny);
    const Targets targets = packed_targets(cube, layout);
    const auto waits = direct_waits(layout, targets);
    const auto waits_in_the_end = closure(waits);
    const std::vector<JobIndex> order = serial_order(cube, layout, targets);
    for (JobIndex job = 0; job < layout.size(); ++job) {
      ASSERT_EQ(std::ranges::count(order, job), layout[job].partition == targets[job] ? 0 : 1);
    }
    for (std::size_t first = 0; first < order.size(); ++first) {
      for (std::size_t later = first + 1; later < order.size(); ++later) {
        if (!waits[order[first]][order[later]]) continue;
        ++early;
        EXPECT_TRUE(waits_in_the_end[order[later]][order[first]]);
      }
    }
  }
  EXPECT_GT(early, 0);
}

}  // namespace
}  // namespace flitcube
