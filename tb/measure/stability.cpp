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

// Waits near saturation come in long spells. So before the window has ended, a wait must be this
// many times the limit to count as saturated.
constexpr double kEarlyMargin = 1.5;
// Of the stable wait: what the rest of a window still has, after waits that are far above it.
constexpr double kLeastToCome = 0.5;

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
  if (packets > 0)
    memory = std::max(memory, 1 + static_cast<double>(tally.sums.serialization) / packets);
  return memory + meter.shape().burst_cycles;
}

bool is_long_enough(double memory, Cycle window) {
  return static_cast<double>(window) >= kShortestWindow * memory;
}

double stable_wait(double memory, Cycle window) {
  return kStableBelow * std::sqrt(memory * static_cast<double>(window));
}

bool is_saturated_by(Cycle now, double memory, const Meter& meter) {
  const LoadShape& shape = meter.shape();
  if (shape.is_closed_loop) return false;
  if (exceeds_bound(shape) || (meter.tally().refused_packets > 0 && !shape.has_bursts)) return true;
  const double margin = now < meter.window_end() ? kEarlyMargin : 1;
  return meter.longest_wait() > margin * saturated_wait(memory, meter);
}

bool is_hopeless(Cycle seen, double memory, const Meter& meter) {
  const double longest = std::max(kLongestMemories * memory, static_cast<double>(meter.window()));
  const double wait = meter.longest_wait() / stable_wait(memory, static_cast<Cycle>(longest));
  const double share = static_cast<double>(seen) / longest;
  // Only the second half of the longest window decides. Any other waits are a sample, which strays
  // the more, the smaller it is.
  const bool decides = !meter.is_judged(0) && 2 * static_cast<double>(meter.window()) > longest;
  if (!decides) return wait > 1 + std::sqrt(1 / share);
  return std::lerp(kLeastToCome, wait,
                   2 * static_cast<double>(seen) / static_cast<double>(meter.window())) > 1;
}

bool may_saturate(double memory, const Meter& meter) {
  const Tally& tally = meter.tally();
  if (exceeds_bound(meter.shape()) || tally.under_way > tally.latency.batches.count()) return true;
  const double worst =
      static_cast<double>(tally.latency.histogram.max()) - tally.latency.batches.mean();
  return worst > saturated_wait(memory, meter) / 2;
}

Stability stability_of(double memory, const Meter& meter, Cycle end, std::uint64_t undelivered) {
  if (meter.shape().is_closed_loop) return Stability::kStable;
  const Cycle undelivered_wait = undelivered > 0 ? end - meter.window_end() : 0;
  if (is_saturated_by(kNever, memory, meter) ||
      static_cast<double>(undelivered_wait) > saturated_wait(memory, meter)) {
    return Stability::kSaturated;
  }
  const bool is_stable = meter.tally().refused_packets + undelivered == 0 &&
                         is_long_enough(memory, meter.window()) &&
                         meter.longest_wait() < stable_wait(memory, meter.window());
  return is_stable ? Stability::kStable : Stability::kTooShortToTell;
}

}  // namespace flitcube
