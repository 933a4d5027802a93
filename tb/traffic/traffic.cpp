#include "tb/traffic/traffic.h"

#include <algorithm>
#include <functional>

#include "sw/topology/endpoints.h"
#include "tb/traffic/congestion_watch.h"
#include "tb/traffic/saturation_bound.h"
#include "tb/traffic/stability.h"

namespace flitcube {
namespace {

constexpr Cycle kProgressSteps = 100;
// A drain may take as long as the run so far. A network that is slow, and not overloaded, gets the
// time for this many packets to cross it one after another.
constexpr Cycle kDrainCrossings = 100;

Cycle drain_limit(const TrafficGenerator& generator) {
  const TrafficTally& tally = generator.tally();
  if (tally.deliveries == 0) return kNever;
  const Cycle crossing = tally.network_cycles / tally.deliveries;
  return 2 * generator.window_end() + kDrainCrossings * crossing;
}

// Runs a fabric in steps, to report progress, and remembers how it ended.
class SteppedRun {
 public:
  SteppedRun(Fabric& fabric, Cycle cycles, const Progress& progress)
      : fabric_(fabric), cycles_(cycles), progress_(progress) {}

  void run_to(Cycle cycle) {
    while (end_ == RunEnd::kReachedCycle && fabric_.now() < cycle) {
      end_ = fabric_.run(std::min(cycle, fabric_.now() + cycles_ / kProgressSteps + 1));
      progress_(std::min(cycle, fabric_.now()), cycles_);
    }
  }

  RunEnd drain(const TrafficGenerator& generator) {
    while (end_ == RunEnd::kReachedCycle && fabric_.now() < drain_limit(generator)) {
      end_ = fabric_.run(std::min(drain_limit(generator), 2 * fabric_.now() + 1));
    }
    return end_;
  }

 private:
  Fabric& fabric_;
  Cycle cycles_;
  const Progress& progress_;
  RunEnd end_ = RunEnd::kReachedCycle;
};

// Each `use` holds the flits sent so far.
std::vector<ChannelLoad> channel_counts(const Fabric& fabric) {
  const Topology& topology = fabric.topology();
  std::vector<ChannelLoad> channels;
  for (NodeId node = 0; node < topology.node_count(); ++node) {
    for (unsigned index = 0; index < topology.port_count(); ++index) {
      const auto port = static_cast<Port>(index);
      const auto far = topology.reverse({node, port});
      if (far && joins_routers(topology, {node, port})) {
        channels.push_back(
            {{node, far->node}, port, static_cast<double>(fabric.flits_sent({node, port}))});
      }
    }
  }
  return channels;
}

std::vector<ChannelActivity> activity_since(const Fabric& fabric,
                                            std::vector<ChannelActivity> earlier) {
  std::ranges::transform(fabric.activity(), earlier, earlier.begin(), std::minus());
  return earlier;
}

// Runs from the middle of the window to its end.
std::optional<Diagnosis> watch_second_half(Fabric& fabric, TrafficGenerator& generator,
                                           SteppedRun& run, double rate) {
  CongestionWatch watch(fabric);
  generator.add_watcher(watch);
  run.run_to(generator.window_end());
  generator.remove_watcher(watch);
  auto diagnosis = watch.diagnose(generator.window_end() - generator.window_middle());
  if (diagnosis) diagnosis->rate = rate;
  return diagnosis;
}

// Beyond rounding.
bool exceeds(double rate, std::optional<double> bound) {
  return rate > bound.value_or(rate) * (1 + 1e-9);
}

Stability stability_of(const TrafficResult& result, const TrafficGenerator& generator,
                       const TrafficSpec& spec) {
  if (!result.verdict.ok()) return Stability::kTooShortToTell;
  if (exceeds(spec.rate, result.saturation_bound)) return Stability::kSaturated;
  if (result.refused_packets > 0 && !spec.burst) return Stability::kSaturated;
  const bool is_whole = result.refused_packets + result.undelivered_packets == 0;
  const Cycle undelivered_wait =
      result.undelivered_packets > 0 ? result.cycles - generator.window_end() : 0;
  const Stability stability =
      judge_waits(std::max(generator.longest_wait(), static_cast<double>(undelivered_wait)),
                  result.memory_cycles, spec);
  return stability == Stability::kStable && !is_whole ? Stability::kTooShortToTell : stability;
}

}  // namespace

TrafficResult summarize(const TrafficGenerator& generator, NodeId nodes) {
  const TrafficTally& tally = generator.tally();
  const auto packets =
      static_cast<double>(std::max<std::uint64_t>(tally.latency.batches.count(), 1));
  TrafficResult result;
  result.window = std::max<Cycle>(generator.window_end() - generator.window_start(), 1);
  const auto rate = [&](std::uint64_t amount) {
    return static_cast<double>(amount) / nodes / static_cast<double>(result.window);
  };
  Throughput flits;
  for (const Throughput& source : tally.sources) {
    flits.offered += source.offered;
    flits.accepted += source.accepted;
  }
  result.offered = rate(flits.offered);
  result.accepted = rate(flits.accepted);
  result.offered_bytes = rate(tally.offered_bytes);
  result.goodput = rate(tally.accepted_bytes);
  result.fairness = fairness_of(tally.sources, result.window);
  result.refused_packets = tally.refused_packets;
  result.undelivered_packets = tally.under_way;
  result.latency = tally.latency;
  result.round_trip = tally.round_trip;
  const LatencyParts& sums = tally.parts;
  result.parts = {sums.startup / packets, sums.queue / packets, sums.hops / packets,
                  sums.serialization / packets, sums.blocked / packets};
  result.hops_mean = static_cast<double>(tally.hops) / packets;
  return result;
}

TrafficResult measure_traffic(Fabric& fabric, const TrafficSpec& spec, const Progress& progress) {
  TrafficGenerator generator(fabric, spec);
  const std::optional<double> bound = saturation_bound(fabric, spec);
  FlowTable flows;
  if (spec.tallies_flows) generator.add_watcher(flows);
  SteppedRun run(fabric, generator.window_end(), progress);
  run.run_to(generator.window_start());
  std::vector<ChannelLoad> channels = channel_counts(fabric);
  std::vector<ChannelActivity> activity = fabric.activity();
  run.run_to(generator.window_middle());
  // Watching costs time, so it is kept for runs that seem to need it.
  const TrafficTally& tally = generator.tally();
  const bool is_watched =
      spec.diagnoses &&
      (exceeds(spec.rate, bound) || may_saturate(tally, memory_cycles(fabric, spec, tally), spec));
  std::optional<Diagnosis> diagnosis;
  if (is_watched) diagnosis = watch_second_half(fabric, generator, run, spec.rate);
  run.run_to(generator.window_end());
  if (!activity.empty()) activity = activity_since(fabric, std::move(activity));
  for (ChannelLoad& channel : channels) {
    const auto flits = static_cast<double>(fabric.flits_sent({channel.link.from, channel.port}));
    channel.use = (flits - channel.use) / static_cast<double>(spec.cycles);
  }
  RunEnd end = run.drain(generator);

  TrafficResult result = summarize(generator, fabric.topology().endpoint_count());
  result.channels = std::move(channels);
  result.activity = std::move(activity);
  result.window_start = generator.window_start();
  result.flows = flows.flows();
  result.cycles = std::max(fabric.now(), generator.window_end());
  result.trace = fabric.trace();

  // The figures end here, but the checks need an empty network.
  const Counters counters = fabric.counters();
  if (end == RunEnd::kReachedCycle) {
    generator.stop();
    fabric.discard_queued();
    end = fabric.run();
  }
  result.verdict = judge(fabric, end);
  result.verdict.counters = counters;
  audit_credits(fabric, result.verdict);

  result.saturation_bound = bound;
  result.memory_cycles = memory_cycles(fabric, spec, tally);
  const Stability stability = stability_of(result, generator, spec);
  result.saturated = stability == Stability::kSaturated;
  result.settled = stability != Stability::kTooShortToTell;
  if (spec.diagnoses && result.saturated && is_long_enough(result.memory_cycles, spec)) {
    // If the guess was wrong, the same run is made again.
    result.diagnosis = is_watched ? std::move(diagnosis)
                                  : diagnose_traffic(fabric.topology(), fabric.config(),
                                                     fabric.options(), spec, progress);
  }
  return result;
}

std::optional<Diagnosis> diagnose_traffic(const Topology& topology, const Config& config,
                                          FabricOptions options, const TrafficSpec& spec,
                                          const Progress& progress) {
  options.vcd.clear();
  options.trace = options.trace_pins = false;
  Fabric fabric(topology, config, options);
  TrafficGenerator generator(fabric, spec);
  SteppedRun run(fabric, generator.window_end(), progress);
  run.run_to(generator.window_middle());
  return watch_second_half(fabric, generator, run, spec.rate);
}

}  // namespace flitcube
