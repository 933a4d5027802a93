#include "tb/experiment/rate_search.h"

#include <gmock/gmock.h>

#include <cmath>
#include <functional>

namespace flitcube {
namespace {

constexpr double kPacketCycles = 8;

// One queue that is full at `capacity`, judged as a run would be.
TrialFinding at_one_queue(double capacity, Trial trial) {
  if (trial.rate >= capacity) return {Stability::kSaturated, HUGE_VAL, true, kPacketCycles};
  const double wait = kPacketCycles * trial.rate / (capacity - trial.rate);
  const bool is_stable = wait < stable_wait(kPacketCycles, trial.cycles);
  return {is_stable ? Stability::kStable : Stability::kTooShortToTell, wait, false, kPacketCycles};
}

struct Searched {
  Trial knee;
  unsigned long_runs = 0;
};

Searched search_by(const std::function<TrialFinding(Trial)>& judge) {
  RateSearch search(10'000);
  unsigned long_runs = 0;
  while (const auto trial = search.next()) {
    search.note(*trial, judge(*trial));
    long_runs += trial->cycles > 10'000 ? 1 : 0;
  }
  return {search.knee(), long_runs};
}

TEST(RateSearch, ComesWithinTwoPercentOfWhatTheLongestRunAcceptsInFewLongRuns) {
  const double wait = stable_wait(kPacketCycles, 80'000);
  for (unsigned step = 0; step < 300; ++step) {
    const double capacity = 0.003 * std::pow(1.03, step);
    const Searched found = search_by(std::bind_front(at_one_queue, capacity));
    const double highest = capacity * wait / (wait + kPacketCycles);
    EXPECT_LT(found.knee.rate, highest);
    EXPECT_GE(found.knee.rate, 0.98 * highest);
    EXPECT_GE(found.knee.cycles, 40'000U);
    EXPECT_LE(found.long_runs, 5U) << capacity;
  }
}

TEST(RateSearch, IsNotMisledByShortRunsThatAreLucky) {
  const Searched found =
      search_by([](Trial trial) { return at_one_queue(trial.cycles > 10'000 ? 0.3 : 0.4, trial); });
  EXPECT_NEAR(found.knee.rate, 0.29, 0.01);
}

TEST(RateSearch, IsNotMisledByShortRunsThatAreInDoubt) {
  const Searched found = search_by([](Trial trial) {
    const bool is_unlucky = trial.cycles == 10'000 && trial.rate > 0.2;
    return is_unlucky ? TrialFinding{Stability::kTooShortToTell, 800, false, kPacketCycles}
                      : at_one_queue(0.3, trial);
  });
  EXPECT_NEAR(found.knee.rate, 0.29, 0.01);
}

TEST(RateSearch, EndsWhenNoRateIsStableOrEveryRateIs) {
  EXPECT_EQ(search_by(std::bind_front(at_one_queue, 0)).knee.rate, 0);
  EXPECT_EQ(search_by(std::bind_front(at_one_queue, 1000)).knee.rate, kMaxTrafficRate);
}

}  // namespace
}  // namespace flitcube
