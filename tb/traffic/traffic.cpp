#include "tb/traffic/traffic.h"

#include <algorithm>

namespace flitcube {
namespace {

// An overload of 1% makes the latency rise by 1% of the window.
constexpr double kSaturatedRise = 0.005;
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
      if (const auto far = topology.reverse({node, port})) {
        channels.push_back(
            {{node, far->node}, port, static_cast<double>(fabric.flits_sent({node, port}))});
      }
    }
  }
  return channels;
}

}  // namespace

TrafficResult summarize(const TrafficGenerator& generator, NodeId nodes) {
  const TrafficTally& tally = generator.tally();
  const auto window =
      static_cast<double>(std::max<Cycle>(generator.window_end() - generator.window_start(), 1));
  const auto packets =
      static_cast<double>(std::max<std::uint64_t>(tally.latency.batches.count(), 1));
  TrafficResult result;
  result.offered = static_cast<double>(tally.offered_flits) / nodes / window;
  result.accepted = static_cast<double>(tally.accepted_flits) / nodes / window;
  result.refused_packets = tally.refused_packets;
  result.undelivered_packets = tally.under_way;
  result.latency = tally.latency;
  result.round_trip = tally.round_trip;
  const LatencyParts& sums = tally.parts;
  result.parts = {sums.startup / packets, sums.queue / packets, sums.hops / packets,
                  sums.serialization / packets, sums.blocked / packets};
  result.hops_mean = static_cast<double>(tally.hops) / packets;

  // In a short window, a rise as small as the unloaded latency is only the network filling up.
  const double harmless_rise =
      std::max(kSaturatedRise * window, result.parts.hops + result.parts.serialization);
  result.saturated = tally.refused_packets > 0 || tally.under_way > 0 ||
                     tally.latency.batches.significant_rise() > harmless_rise;
  return result;
}

TrafficResult measure_traffic(Fabric& fabric, const TrafficSpec& spec, const Progress& progress) {
  TrafficGenerator generator(fabric, spec);
  SteppedRun run(fabric, generator.window_end(), progress);
  run.run_to(generator.window_start());
  std::vector<ChannelLoad> channels = channel_counts(fabric);
  run.run_to(generator.window_end());
  for (ChannelLoad& channel : channels) {
    const auto flits = static_cast<double>(fabric.flits_sent({channel.link.from, channel.port}));
    channel.use = (flits - channel.use) / static_cast<double>(spec.cycles);
  }
  const RunEnd end = run.drain(generator);

  TrafficResult result = summarize(generator, fabric.topology().node_count());
  result.channels = std::move(channels);
  result.cycles = std::max(fabric.now(), generator.window_end());
  result.verdict = judge(fabric, end);
  result.trace = fabric.trace();
  return result;
}

}  // namespace flitcube
