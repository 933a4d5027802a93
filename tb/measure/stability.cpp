#include "tb/measure/stability.h"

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

double saturated_wait(double memory, const Meter& meter) {
  const auto run = static_cast<double>(meter.load().warmup + meter.window());
  return kSaturatedAbove * std::sqrt(memory * std::max(run, kShortestWalk * memory));
}

// Beyond rounding.
bool exceeds_bound(const LoadShape& shape) {
  return shape.rate > shape.bound.value_or(shape.rate) * (1 + 1e-9);
}

}  // namespace

double memory_cycles(const Fabric& fabric, const Meter& meter) {
  const Config& config = fabric.config();
  const std::vector<LinkTiming> links = kinds_of_link(config, fabric.topology());
  double cycles_a_flit =
      static_cast<double>(credit_round_trip(config, links)) / config.router.buffer_flits;
  for (const LinkTiming& link : links) {
    cycles_a_flit = std::max<double>(cycles_a_flit, link.cycles_per_flit);
  }
  const Tally& tally = meter.tally();
  const auto packets = static_cast<double>(tally.latency.batches.count());
  double flits = meter.shape().packet_flits;
  if (flits == 0) flits = packets > 0 ? static_cast<double>(tally.flits) / packets : 1;
  double memory = flits * cycles_a_flit / (1 - fabric.options().eject_stall);
  // Setting up a circuit holds channels too.
  if (packets > 0) memory = std::max(memory, 1 + tally.parts.serialization / packets);
  return memory + meter.shape().burst_cycles;
}

bool is_long_enough(double memory, const Meter& meter) {
  return static_cast<double>(meter.window()) >= kShortestWindow * memory;
}

bool may_saturate(double memory, const Meter& meter) {
  const Tally& tally = meter.tally();
  if (exceeds_bound(meter.shape()) || tally.under_way > tally.latency.batches.count()) return true;
  const double worst =
      static_cast<double>(tally.latency.histogram.max()) - tally.latency.batches.mean();
  return worst > saturated_wait(memory, meter) / 2;
}

Stability stability_of(double memory, const Meter& meter, Cycle end, std::uint64_t undelivered) {
  const LoadShape& shape = meter.shape();
  const std::uint64_t refused = meter.tally().refused_packets;
  if (shape.is_closed_loop) return Stability::kStable;
  if (exceeds_bound(shape) || (refused > 0 && !shape.has_bursts)) return Stability::kSaturated;
  const Cycle undelivered_wait = undelivered > 0 ? end - meter.window_end() : 0;
  const double wait = std::max(meter.longest_wait(), static_cast<double>(undelivered_wait));
  if (wait > saturated_wait(memory, meter)) return Stability::kSaturated;
  const bool is_stable =
      refused + undelivered == 0 && is_long_enough(memory, meter) &&
      wait < kStableBelow * std::sqrt(memory * static_cast<double>(meter.window()));
  return is_stable ? Stability::kStable : Stability::kTooShortToTell;
}

}  // namespace flitcube
