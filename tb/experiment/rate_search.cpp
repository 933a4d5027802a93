#include "tb/experiment/rate_search.h"

#include <algorithm>
#include <cmath>

namespace flitcube {
namespace {

constexpr double kFirstRate = 1.0 / 16;
constexpr double kTolerance = 0.02;
constexpr std::size_t kMaxRates = 40;
constexpr Cycle kGrowth = 4;
// As for kLongestMemories: the answer is confirmed to 1.4%.
constexpr double kConfirmingMemories = 5'000;
// A run of this many tells roughly what the wait would be in a long one.
constexpr double kProbingMemories = 1'250;
// The bisection takes a rate for too high if that is so many times the longest run's stable wait.
constexpr double kLikelyTooHigh = 1.1;
// The memory is partly measured. Smaller changes would only spoil the runs that were started early.
constexpr double kNewMemory = 1.05;
// The overload that is diagnosed: enough to show in such a window, and too little to fill channels
// other than those that fill first.
constexpr double kDiagnosedOverload = 1.1;
constexpr double kDiagnosedMemories = 2'500;

}  // namespace

std::optional<Trial> RateSearch::next() const {
  double low = 0;
  std::optional<double> high;
  for (auto entry = points_.begin(); entry != points_.end() && !high; ++entry) {
    const auto& [rate, point] = *entry;
    const Cycle probing = memories(kProbingMemories);
    if (is_open(point) && 2 * point.cycles <= probing) return Trial{rate, probing};
    (seems_stable(point) ? low : high.emplace()) = rate;
  }
  if (points_.size() < kMaxRates) {
    if (!high && low < kMaxTrafficRate) return Trial{std::max(kFirstRate, 2 * low), cycles_};
    if (high && *high - low > kTolerance * *high) return Trial{(low + *high) / 2, cycles_};
  }
  // Either may turn out otherwise, and then the bisection goes on from there.
  if (high && is_open(points_.at(*high))) return Trial{*high, longest()};
  if (low == 0) return std::nullopt;
  const Point& point = points_.at(low);
  if (is_open(point)) return Trial{low, longer(point.cycles)};
  // A short run may have been lucky.
  const Trial confirming{low, std::max(point.cycles, memories(kConfirmingMemories))};
  return confirming == knee_ ? std::nullopt : std::optional(confirming);
}

void RateSearch::note(Trial trial, const TrialFinding& finding) {
  points_[trial.rate] = {finding, trial.cycles};
  if (finding.memory_cycles > kNewMemory * memory_) memory_ = finding.memory_cycles;
  if (finding.bound) bound_ = finding.bound;
  if (finding.stability == Stability::kStable && trial.cycles >= memories(kConfirmingMemories)) {
    knee_ = trial;
  }
}

// At one queue, 1 / (memory + wait) falls in step with the rate, and reaches 0 at the bound.
TrialFinding RateSearch::guess(Trial trial) const {
  if (bound_ && trial.rate > *bound_) return {Stability::kSaturated, HUGE_VAL};
  if (memory_ == 0) return {Stability::kStable};
  const auto ease_of = [&](const Point& point) {
    return point.stability == Stability::kSaturated ? 0 : 1 / (memory_ + point.longest_wait);
  };
  const auto above = points_.lower_bound(trial.rate);
  std::pair<double, double> low{0, 1 / memory_};
  if (above != points_.begin()) low = {std::prev(above)->first, ease_of(std::prev(above)->second)};
  std::pair<double, double> high{bound_.value_or(2 * kMaxTrafficRate), 0};
  if (above != points_.end() && above->first <= high.first) {
    high = {above->first, ease_of(above->second)};
  }
  const double share = (trial.rate - low.first) / (high.first - low.first);
  const double wait = 1 / std::lerp(low.second, high.second, share) - memory_;
  const bool is_stable =
      is_long_enough(memory_, trial.cycles) && wait < stable_wait(memory_, trial.cycles);
  return {.stability = is_stable ? Stability::kStable : Stability::kTooShortToTell,
          .longest_wait = wait,
          .was_cut_short = wait > 4 * stable_wait(memory_, longest())};
}

std::optional<Trial> RateSearch::overload() const {
  const auto unstable = points_.upper_bound(knee_.rate);
  if (unstable == points_.end()) return std::nullopt;
  return Trial{std::min(kDiagnosedOverload * unstable->first, points_.rbegin()->first),
               std::max(cycles_, memories(kDiagnosedMemories))};
}

Cycle RateSearch::memories(double count) const {
  return static_cast<Cycle>(std::min<double>(count * memory_, kMaxTrafficCycles));
}

// Windows grow by steps, none of them small.
Cycle RateSearch::longer(Cycle cycles) const {
  const Cycle limit = memories(kLongestMemories);
  return 2 * cycles > limit ? cycles : std::min(kGrowth * cycles, limit);
}

Cycle RateSearch::longest() const {
  Cycle cycles = cycles_;
  while (longer(cycles) > cycles) cycles = longer(cycles);
  return cycles;
}

bool RateSearch::is_open(const Point& point) const {
  return point.stability == Stability::kTooShortToTell && !point.was_cut_short &&
         longer(point.cycles) > point.cycles;
}

bool RateSearch::seems_stable(const Point& point) const {
  return point.stability == Stability::kStable ||
         (is_open(point) && point.longest_wait < kLikelyTooHigh * stable_wait(memory_, longest()));
}

}  // namespace flitcube
