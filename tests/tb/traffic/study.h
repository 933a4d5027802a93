#pragma once

#include <string>

#include "sw/topology/kinds/hypercube.h"
#include "tb/experiment/window.h"
#include "tb/measure/load_figures.h"
#include "tb/workloads/traffic/traffic.h"
#include "tests/support/experiments.h"

namespace flitcube {

inline TrafficSpec loaded(const Load& load, TrafficSpec spec = {}) {
  static_cast<Load&>(spec) = load;
  return spec;
}

// Means of the measured packets.
struct LatencyParts {
  double startup = 0;
  double queue = 0;
  double hops = 0;
  double serialization = 0;
  double blocked = 0;
};

// The figures that tests read most, by short names.
struct TrafficResult {
  explicit TrafficResult(Results own) : all(std::move(own)) {}

  Results all;
  Measurement measured = *all.attached<Measurement>();
  double offered = all[figures::kOffered];
  double accepted = all[figures::kAccepted];
  bool saturated = all[figures::kSaturated];
  bool settled = all[figures::kSettled];
  double hops_mean = all[figures::kHopsMean];
  std::uint64_t refused_packets = all[figures::kRefusedPackets];
  std::uint64_t undelivered_packets = all[figures::kUndeliveredPackets];
  Cycle cycles = all[figures::kCycles];
  LatencyRecord latency = measured.tally.latency;
  LatencyRecord round_trip = measured.tally.round_trip;
  LatencyParts parts{part(figures::kOnStartup), part(figures::kInQueue), part(figures::kOnHops),
                     part(figures::kOnSerialization), part(figures::kBlocked)};
  std::vector<ChannelLoad> channels = measured.channels;
  std::vector<FlowService> flows = measured.flows;
  std::optional<Diagnosis> diagnosis = all.attached<Diagnosis>() != nullptr
                                           ? std::optional(*all.attached<Diagnosis>())
                                           : std::nullopt;
  Verdict verdict = verdict_of(all);
  Trace trace = all.attached<Observed>()->trace;

  double part(const Figure<double>& figure) const { return all[figures::kBreakdown][figure]; }
};

// On a new fabric that is like this one.
inline TrafficResult measure_traffic(const Fabric& like, const TrafficSpec& spec) {
  return TrafficResult(run_one(experiment_on(like.topology(), like.config(), like.options()),
                               traffic_workload("traffic", spec)));
}

// Synthetic traffic on a small hypercube; a test changes what it is about.
struct Study {
  unsigned dimensions = 4;
  std::string pattern = "uniform";
  double rate = 0.2;
  Config config;
  FabricOptions options;
  TrafficSpec spec;

  TrafficResult run() {
    const Hypercube cube(dimensions);
    spec.pattern = make_pattern(pattern, cube, config.seed);
    spec.rate = rate;
    return TrafficResult(
        run_one(experiment_on(cube, config, options), traffic_workload("traffic", spec)));
  }
};

}  // namespace flitcube
