#include <algorithm>
#include <map>
#include <utility>

#include "sw/base/input_error.h"
#include "tb/experiment/studies.h"
#include "tb/measure/load_figures.h"
#include "tb/measure/window.h"

namespace flitcube {
namespace {

constexpr double kFirstRate = 1.0 / 16;
constexpr double kTolerance = 0.02;
constexpr std::size_t kMaxRates = 40;
constexpr double kGrowth = 4;
// In a window of N memories, chance moves a channel's load by 1 / sqrt(N). So the answer is
// confirmed to 1.4%, and a rate that is still in doubt at 1% is as good as the saturation itself.
constexpr double kConfirmingMemories = 5'000;
constexpr double kLongestMemories = 10'000;
// The overload that is diagnosed: enough to show in such a window, and too little to fill channels
// other than those that fill first.
constexpr double kDiagnosedOverload = 1.1;
constexpr double kDiagnosedMemories = 2'500;

bool is_stable(const Results& run) { return run[figures::kSettled] && !run[figures::kSaturated]; }

Cycle window_of(double cycles) {
  return static_cast<Cycle>(std::min<double>(cycles, kMaxTrafficCycles));
}

struct Trial {
  double rate = 0;
  Cycle cycles = 0;
};

Results curve_point(const Results& run, Cycle cycles) {
  using namespace figures;
  const BatchMeans& latency = run.attached<Measurement>()->tally.latency.batches;
  Results point;
  point.set(kOffered, run[kOffered]).set(kAccepted, run[kAccepted]);
  point.set(kMean, latency.mean()).set(kCi95, latency.ci95());
  point.set(kSaturated, run[kSaturated]).set(kSettled, run[kSettled]).set(kCycles, cycles);
  return point.set(kOfferedBytes, run[kOfferedBytes]).set(kGoodput, run[kGoodput]);
}

class Search {
 public:
  Search(const Experiment& experiment, std::string_view name, const Context& context)
      : experiment_(experiment),
        name_(name),
        load_(experiment_[name].load.value()),
        context_(context) {}

  Results run(Experiment& at_knee) && {
    for (auto trial = next_trial(); trial && knee_.ok(); trial = next_trial()) {
      Results results = measure_until_sure(*trial);
      points_[trial->rate] = curve_point(results.workload(name_), trial->cycles);
      if (results.ok() && !is_stable(points_[trial->rate])) continue;
      knee_trial_ = *trial;
      knee_ = std::move(results);
    }
    at_knee = experiment_at(knee_trial_);
    if (knee_trial_.rate == 0) knee_ = flitcube::run(at_knee, context_);
    Results& own = knee_.workload(name_);
    Table curve;
    for (auto& [rate, point] : points_) curve.push_back(std::move(point));
    Results found;
    found.set(figures::kSaturation, knee_trial_.rate);
    found.set(figures::kSaturationBytes,
              knee_trial_.rate * own.attached<Measurement>()->bytes_a_flit);
    own = found.set(figures::kCurve, std::move(curve)).add(own);
    if (load_.diagnoses && knee_.ok()) diagnose_overload(own);
    return std::move(knee_);
  }

 private:
  std::optional<Trial> next_trial() const {
    double low = 0;
    std::optional<double> high;
    for (auto point = points_.begin(); point != points_.end() && !high; ++point) {
      (is_stable(point->second) ? low : high.emplace()) = point->first;
    }
    if (points_.size() < kMaxRates) {
      if (!high && low < kMaxTrafficRate) return Trial{std::max(kFirstRate, 2 * low), load_.cycles};
      if (high && *high - low > kTolerance * *high) return Trial{(low + *high) / 2, load_.cycles};
    }
    if (low == 0) return std::nullopt;
    // A short run may have been lucky.
    const Cycle so_far = points_.at(low)[figures::kCycles];
    const Cycle cycles = std::max(so_far, window_of(kConfirmingMemories * memory_));
    if (low == knee_trial_.rate && cycles == so_far) return std::nullopt;
    return Trial{low, cycles};
  }

  // The other workloads must keep their loads up for as long.
  Experiment experiment_at(Trial trial, bool warms_longer = true) const {
    Experiment experiment = experiment_;
    Cycle warmup = load_.warmup;
    if (warms_longer && trial.cycles > load_.cycles) warmup = std::max(warmup, trial.cycles / 10);
    const Cycle end = experiment[name_].at + warmup + trial.cycles;
    for (NamedWorkload& workload : experiment.workloads) {
      Load& load = workload.load.value();
      load.diagnoses = false;
      load.cycles = std::max(load.cycles, end - std::min(end, workload.at + load.warmup));
    }
    experiment[name_].load = Load{trial.rate, warmup, trial.cycles, load_.tallies_flows};
    return experiment;
  }

  Results measure_until_sure(Trial& trial) {
    for (;;) {
      Results results = flitcube::run(experiment_at(trial), context_);
      const Results& own = results.workload(name_);
      memory_ = std::max(memory_, own.attached<Measurement>()->memory_cycles);
      const Cycle longest = window_of(kLongestMemories * memory_);
      if (own[figures::kSettled] || !results.ok() || 2 * trial.cycles > longest) return results;
      trial.cycles = std::min(window_of(kGrowth * static_cast<double>(trial.cycles)), longest);
    }
  }

  void diagnose_overload(Results& own) const {
    const auto unstable = points_.upper_bound(knee_trial_.rate);
    if (unstable == points_.end()) return;
    const Trial overload{std::min(kDiagnosedOverload * unstable->first, points_.rbegin()->first),
                         std::max(load_.cycles, window_of(kDiagnosedMemories * memory_))};
    add_diagnosis(experiment_at(overload, false), name_, context_, own);
  }

  Experiment experiment_;
  std::string name_;
  Load load_;
  const Context& context_;
  double memory_ = 0;
  std::map<double, Results> points_;
  Trial knee_trial_{0, load_.cycles};
  Results knee_;
};

}  // namespace

Results find_saturation(Experiment& experiment, std::string_view name, const Context& context) {
  for (const NamedWorkload& workload : experiment.workloads) {
    if (workload.load) continue;
    throw InputError("the search for saturation needs a steady load, but " + workload.name +
                     " comes to an end");
  }
  return Search(experiment, name, context).run(experiment);
}

}  // namespace flitcube
