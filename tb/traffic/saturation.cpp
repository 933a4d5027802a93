#include "tb/traffic/saturation.h"

#include <algorithm>
#include <map>
#include <utility>

namespace flitcube {

SaturationSearch find_saturation(const Topology& topology, const Config& config,
                                 const FabricOptions& options, TrafficSpec spec,
                                 const Progress& progress) {
  constexpr double kFirstRate = 1.0 / 16;
  constexpr double kTolerance = 0.02;
  constexpr std::size_t kMaxRuns = 40;

  SaturationSearch search;
  std::map<double, CurvePoint> points;
  std::optional<double> too_high;
  for (spec.rate = kFirstRate; spec.rate <= kMaxTrafficRate && points.size() < kMaxRuns;
       spec.rate = too_high ? (search.rate + *too_high) / 2 : 2 * search.rate) {
    Fabric fabric(topology, config, options);
    TrafficResult result = measure_traffic(fabric, spec, progress);
    points[spec.rate] = {result.offered, result.accepted, result.latency.batches.mean(),
                         result.latency.batches.ci95(), result.saturated};
    if (result.saturated && result.verdict.ok()) {
      too_high = spec.rate;
    } else {
      search.rate = spec.rate;
      search.knee = std::move(result);
    }
    if (!search.knee.verdict.ok()) break;
    if (too_high && *too_high - search.rate <= kTolerance * *too_high) break;
  }
  for (const auto& [rate, point] : points) search.curve.push_back(point);
  return search;
}

}  // namespace flitcube
