#include "tb/traffic/saturation.h"

#include <algorithm>
#include <map>
#include <utility>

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

bool is_stable(const CurvePoint& point) { return point.settled && !point.saturated; }

Cycle window_of(double cycles) {
  return static_cast<Cycle>(std::min<double>(cycles, kMaxTrafficCycles));
}

struct Trial {
  double rate = 0;
  Cycle cycles = 0;
};

class Search {
 public:
  Search(const Topology& topology, const Config& config, const FabricOptions& options,
         TrafficSpec spec, const Progress& progress)
      : topology_(topology),
        config_(config),
        options_(options),
        spec_(std::move(spec)),
        progress_(progress) {}

  SaturationSearch run() && {
    for (auto trial = next_trial(); trial && search_.knee.verdict.ok(); trial = next_trial()) {
      TrafficResult result = measure_until_sure(*trial);
      const BatchMeans& latency = result.latency.batches;
      points_[trial->rate] = {result.offered, result.accepted,      latency.mean(),
                              latency.ci95(), result.saturated,     result.settled,
                              trial->cycles,  result.offered_bytes, result.goodput};
      if (!result.verdict.ok() || is_stable(points_[trial->rate])) {
        search_.rate = trial->rate;
        search_.knee = std::move(result);
      }
    }
    for (const auto& [rate, point] : points_) search_.curve.push_back(point);
    search_.rate_bytes = search_.rate * bytes_a_flit_;
    if (spec_.diagnoses && search_.knee.verdict.ok()) diagnose_overload();
    return std::move(search_);
  }

 private:
  std::optional<Trial> next_trial() const {
    double low = 0;
    std::optional<double> high;
    for (auto point = points_.begin(); point != points_.end() && !high; ++point) {
      (is_stable(point->second) ? low : high.emplace()) = point->first;
    }
    if (points_.size() < kMaxRates) {
      if (!high && low < kMaxTrafficRate) return Trial{std::max(kFirstRate, 2 * low), spec_.cycles};
      if (high && *high - low > kTolerance * *high) return Trial{(low + *high) / 2, spec_.cycles};
    }
    if (low == 0) return std::nullopt;
    // A short run may have been lucky.
    const Cycle cycles = std::max(points_.at(low).cycles, window_of(kConfirmingMemories * memory_));
    if (low == search_.rate && cycles == points_.at(low).cycles) return std::nullopt;
    return Trial{low, cycles};
  }

  TrafficResult measure_until_sure(Trial& trial) {
    TrafficSpec spec = spec_;
    spec.rate = trial.rate;
    spec.diagnoses = false;
    for (;;) {
      spec.cycles = trial.cycles;
      if (spec.cycles > spec_.cycles) spec.warmup = std::max(spec_.warmup, spec.cycles / 10);
      Fabric fabric(topology_, config_, options_);
      if (points_.empty()) bytes_a_flit_ = payload_bytes_a_flit(fabric, spec);
      TrafficResult result = measure_traffic(fabric, spec, progress_);
      memory_ = std::max(memory_, result.memory_cycles);
      const Cycle longest = window_of(kLongestMemories * memory_);
      if (result.settled || !result.verdict.ok() || 2 * trial.cycles > longest) return result;
      trial.cycles = std::min(window_of(kGrowth * static_cast<double>(trial.cycles)), longest);
    }
  }

  void diagnose_overload() {
    const auto unstable = points_.upper_bound(search_.rate);
    if (unstable == points_.end()) return;
    TrafficSpec spec = spec_;
    spec.rate = std::min(kDiagnosedOverload * unstable->first, points_.rbegin()->first);
    spec.cycles = std::max(spec.cycles, window_of(kDiagnosedMemories * memory_));
    search_.diagnosis = diagnose_traffic(topology_, config_, options_, spec, progress_);
  }

  const Topology& topology_;
  const Config& config_;
  const FabricOptions& options_;
  TrafficSpec spec_;
  const Progress& progress_;
  double memory_ = 0;
  double bytes_a_flit_ = 0;
  std::map<double, CurvePoint> points_;
  SaturationSearch search_;
};

}  // namespace

SaturationSearch find_saturation(const Topology& topology, const Config& config,
                                 const FabricOptions& options, TrafficSpec spec,
                                 const Progress& progress) {
  return Search(topology, config, options, std::move(spec), progress).run();
}

}  // namespace flitcube
