#include "tb/traffic/stability.h"

#include <algorithm>
#include <cmath>

#include "models/config/timing.h"

namespace flitcube {
namespace {

// The wait at a channel that is just full is a random walk, which after T cycles has reached about
// sqrt(memory * T). It stays level below that load, and above it grows as T does. The limits are
// multiples of that walk.
constexpr double kStableBelow = 0.35;
constexpr double kSaturatedAbove = 3;
// In memories: the shortest window in which chance does not hide an overload, and the least time
// that is assumed for the walk, so that one unlucky packet proves nothing.
constexpr double kShortestWindow = 40;
constexpr double kShortestWalk = 400;

double saturated_wait(double memory, const TrafficSpec& spec) {
  const auto run = static_cast<double>(spec.warmup + spec.cycles);
  return kSaturatedAbove * std::sqrt(memory * std::max(run, kShortestWalk * memory));
}

}  // namespace

double memory_cycles(const Fabric& fabric, const TrafficSpec& spec, const TrafficTally& tally) {
  // Weighted by length, since a long packet weighs on more cycles.
  double flits = 0;
  double squares = 0;
  for (const PacketKind& kind : spec.kinds) {
    for (const double length : {kind.flits, kind.reply_flits}) {
      flits += kind.weight * length;
      squares += kind.weight * length * length;
    }
  }
  const Config& config = fabric.config();
  const std::vector<LinkTiming> links = kinds_of_link(config, fabric.topology());
  double cycles_a_flit =
      static_cast<double>(credit_round_trip(config, links)) / config.router.buffer_flits;
  for (const LinkTiming& link : links) {
    cycles_a_flit = std::max<double>(cycles_a_flit, link.cycles_per_flit);
  }
  double memory = squares / flits * cycles_a_flit / (1 - fabric.options().eject_stall);
  // Setting up a circuit holds channels too.
  if (const auto packets = static_cast<double>(tally.latency.batches.count()); packets > 0) {
    memory = std::max(memory, 1 + tally.parts.serialization / packets);
  }

  if (const auto& burst = spec.burst) {
    memory += 2 * burst->off_cycles * burst->off_cycles / (burst->on_cycles + burst->off_cycles);
  }
  if (!spec.flows) return memory;
  Cycle period = 0;
  for (const Flow& flow : *spec.flows) {
    if (flow.period != kNever) period = std::max(period, flow.period);
  }
  return memory + static_cast<double>(period);
}

bool is_long_enough(double memory, const TrafficSpec& spec) {
  return static_cast<double>(spec.cycles) >= kShortestWindow * memory;
}

bool may_saturate(const TrafficTally& tally, double memory, const TrafficSpec& spec) {
  const std::uint64_t packets = tally.latency.batches.count();
  if (tally.under_way > packets) return true;
  const double worst =
      static_cast<double>(tally.latency.histogram.max()) - tally.latency.batches.mean();
  return worst > saturated_wait(memory, spec) / 2;
}

Stability judge_waits(double longest_wait, double memory, const TrafficSpec& spec) {
  const auto window = static_cast<double>(spec.cycles);
  if (longest_wait > saturated_wait(memory, spec)) return Stability::kSaturated;
  const bool is_stable =
      is_long_enough(memory, spec) && longest_wait < kStableBelow * std::sqrt(memory * window);
  return is_stable ? Stability::kStable : Stability::kTooShortToTell;
}

}  // namespace flitcube
