#include "sw/planner/frontier.h"

#include <gtest/gtest.h>

#include <set>

#include "sw/base/random.h"

namespace flitcube {
namespace {

// Plans depend on this order, down to its ties.
TEST(Frontier, GivesTheLowestEstimateAndThenTheLowestState) {
  Frontier frontier;
  Random random(1);
  const auto is_open = [](std::uint32_t /*state*/) { return true; };
  for (const std::uint32_t highest : {5, 100, 1'000'000, 20'000, 100}) {
    frontier.clear();
    std::multiset<std::pair<std::uint32_t, std::uint32_t>> sorted;
    for (int turn = 0; turn < 2000; ++turn) {
      if (random.chance(0.55)) {
        const auto added = sorted.emplace(random.below(highest), random.below(50));
        frontier.add(added->first, added->second);
        continue;
      }
      Frontier::Entry entry;
      ASSERT_EQ(frontier.take(entry, is_open), !sorted.empty());
      if (sorted.empty()) continue;
      ASSERT_EQ(std::pair(entry.estimate, entry.state), *sorted.begin());
      sorted.erase(sorted.begin());
    }
  }
}

}  // namespace
}  // namespace flitcube
