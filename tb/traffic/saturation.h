#pragma once

#include <optional>
#include <vector>

#include "tb/base/progress.h"
#include "tb/traffic/traffic.h"

namespace flitcube {

struct CurvePoint {
  double offered = 0;
  double accepted = 0;
  double mean = 0;
  std::optional<double> ci95;
  bool saturated = false;
  bool settled = false;
  // Of its window.
  Cycle cycles = 0;
  double offered_bytes = 0;
  double goodput = 0;
};

struct SaturationSearch {
  // The highest rate that was surely stable, and its run. If a check failed, the search stopped
  // there, and these are of that run.
  double rate = 0;
  // The same in bytes of payload.
  double rate_bytes = 0;
  TrafficResult knee;
  // The longest run at each rate, by rising rate.
  std::vector<CurvePoint> curve;
  // If the spec asks: what limits the network, from one more run a little past saturation.
  std::optional<Diagnosis> diagnosis;
};

// Doubles the rate until the network saturates, then bisects to within 2%. A run that is too short
// to tell is made again, longer. Ignores `spec.rate`.
SaturationSearch find_saturation(const Topology& topology, const Config& config,
                                 const FabricOptions& options, TrafficSpec spec,
                                 const Progress& progress = ignore_progress);

}  // namespace flitcube
