#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "models/fabric/fabric.h"
#include "tb/base/progress.h"
#include "tb/checkers/verdict.h"
#include "tb/traffic/diagnosis.h"
#include "tb/traffic/generator.h"
#include "tb/traffic/traffic_spec.h"

namespace flitcube {

struct ChannelLoad {
  Link link;
  Port port = 0;
  // Flits a cycle, inside the window.
  double use = 0;
};

struct TrafficResult {
  // Flits per node per cycle, inside the window.
  double offered = 0;
  double accepted = 0;
  // The same in bytes of payload.
  double offered_bytes = 0;
  double goodput = 0;
  std::optional<Fairness> fairness;
  // A queue surely grows without bound, so the latencies hold for this window's length only.
  bool saturated = false;
  // False if the run is too short to tell whether one does.
  bool settled = false;
  // See saturation_bound.h and stability.h.
  std::optional<double> saturation_bound;
  double memory_cycles = 0;
  std::uint64_t refused_packets = 0;
  // Measured, and still waiting when the drain was given up; the latencies leave them out.
  std::uint64_t undelivered_packets = 0;
  LatencyRecord latency;
  LatencyRecord round_trip;
  // Means over measured packets.
  LatencyParts parts;
  double hops_mean = 0;
  std::vector<ChannelLoad> channels;
  // The window's length, what the routers did in it if the fabric's options ask for that, and the
  // flows if the spec does.
  Cycle window = 0;
  std::vector<ChannelActivity> activity;
  std::vector<FlowService> flows;
  // Of the window's second half, if the run is saturated and long enough, and the spec asks.
  std::optional<Diagnosis> diagnosis;
  // Warm-up, window and drain; the verdict's counters cover the same.
  Cycle cycles = 0;
  Verdict verdict;
  Trace trace;
  Cycle window_start = 0;
};

// Warms a new fabric up, measures, drains it and audits it. If it is so overloaded that draining
// would take longer than all the rest, the figures end sooner, and what is queued is discarded.
TrafficResult measure_traffic(Fabric& fabric, const TrafficSpec& spec,
                              const Progress& progress = ignore_progress);

// The diagnosis alone, of a run that nothing else watches. It ends with the window.
std::optional<Diagnosis> diagnose_traffic(const Topology& topology, const Config& config,
                                          FabricOptions options, const TrafficSpec& spec,
                                          const Progress& progress = ignore_progress);

// All of a result that the generator saw for itself: no channels, verdicts or trace.
TrafficResult summarize(const TrafficGenerator& generator, NodeId nodes);

}  // namespace flitcube
