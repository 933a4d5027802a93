#include "tb/experiment/window.h"

#include <algorithm>
#include <functional>

#include "sw/topology/endpoints.h"
#include "sw/topology/link_table.h"
#include "tb/diagnosis/diagnosis_figures.h"
#include "tb/measure/load_figures.h"

namespace flitcube {
namespace {

// A drain may take as long as the run so far. A network that is slow, and not overloaded, gets the
// time for this many packets to cross it one after another.
constexpr Cycle kDrainCrossings = 100;
// In a window that may be cut short.
constexpr Cycle kLooksToDecide = 20;

Results channel_use(const std::vector<ChannelLoad>& channels) {
  using namespace figures;
  double total = 0;
  for (const ChannelLoad& channel : channels) total += channel.use;
  const ChannelLoad& busiest = *std::ranges::max_element(channels, {}, &ChannelLoad::use);
  Results use;
  use.set(kMeanUse, total / static_cast<double>(channels.size())).set(kMaxUse, busiest.use);
  return use.set(kBusiestFrom, busiest.link.from).set(kBusiestTo, busiest.link.to);
}

Results breakdown(const Tally& tally, Cycle startup) {
  using namespace figures;
  const std::uint64_t packets = tally.latency.batches.count();
  const auto mean = [&](auto sum) {
    return static_cast<double>(sum) / static_cast<double>(std::max<std::uint64_t>(packets, 1));
  };
  const LatencySums& sums = tally.sums;
  Results means;
  means.set(kOnStartup, mean(startup * packets)).set(kInQueue, mean(sums.queue));
  means.set(kOnHops, mean(sums.hops)).set(kBlocked, mean(sums.blocked));
  return means.set(kOnSerialization, mean(sums.serialization));
}

}  // namespace

Window::Window(Fabric& fabric, Meter& meter, const std::vector<Meter*>& all_meters, Watch watch)
    : fabric_(fabric),
      meter_(meter),
      all_meters_(all_meters),
      watch_(watch),
      next_look_(meter.window_start()) {
  if (meter.load().tallies_flows) meter.watchers.push_back(&flows_);
}

void Window::look() {
  const Cycle cycle = next_look_;
  if (stage_ == Stage::kWarmingUp) note_start();
  if (stage_ != Stage::kDraining) {
    verdict_at_cut_ = reason_to_cut(cycle);
    if (is_cut_short() && cycle < meter_.window_end()) meter_.close(cycle, cycle);
    if (cycle < meter_.window_end()) return look_inside(cycle);
    note_end();
  }
  next_look_ = is_cut_short() ? kNever : next_look_at_drain();
}

void Window::look_inside(Cycle cycle) {
  if (meter_.is_open()) {
    // The fabric cannot be stopped just when the window closes, so the last look inside it counts.
    note_use(cycle);
    next_look_ = std::min(cycle + 16 + (cycle - meter_.window_start()) / 8, meter_.window_end());
    return;
  }
  if (cycle == middle()) note_middle();
  next_look_ = cycle < middle() ? middle() : meter_.window_end();
  if (meter_.load().patience != Patience::kUntilDecided) return;
  next_look_ = std::min(next_look_, cycle + divide_rounding_up(meter_.window(), kLooksToDecide));
}

std::optional<Stability> Window::reason_to_cut(Cycle cycle) const {
  const Patience patience = meter_.load().patience;
  const bool is_searched = patience == Patience::kUntilDecided;
  if (meter_.is_open() || patience == Patience::kFullDrain) return std::nullopt;
  if (!is_searched && cycle < meter_.window_end()) return std::nullopt;
  const double memory = memory_cycles(fabric_, meter_);
  // The figures must be of something.
  if (!is_long_enough(memory, cycle - meter_.window_start()) ||
      meter_.tally().latency.batches.count() == 0) {
    return std::nullopt;
  }
  const bool is_saturated = was_saturated_by_middle_ || is_saturated_by(cycle, memory, meter_);
  if (is_saturated && (is_searched || meter_.has_stalled_queue())) return Stability::kSaturated;
  const Cycle seen = cycle - (stage_ == Stage::kFirstHalf ? meter_.window_start() : middle());
  if (is_searched && is_hopeless(seen, memory, meter_)) return Stability::kTooShortToTell;
  return std::nullopt;
}

void Window::note_start() {
  stage_ = Stage::kFirstHalf;
  if (watch_ == Watch::kNothing) return;
  const Topology& topology = fabric_.topology();
  for_each_channel(topology, [&](Channel channel) {
    if (!joins_routers(topology, channel)) return;
    channels_.push_back({{channel.node, topology.reverse(channel).value().node}, channel.port});
    flits_before_.push_back(fabric_.flits_sent(channel));
  });
  if (!meter_.is_open()) activity_ = fabric_.activity();
}

void Window::note_middle() {
  stage_ = Stage::kSecondHalf;
  const double memory = memory_cycles(fabric_, meter_);
  was_saturated_by_middle_ = is_saturated_by(middle(), memory, meter_);
  meter_.forget_waits();
  // Watching costs time, so it is kept for runs that seem to need it. If another ends saturated,
  // run() simulates it again.
  if (watch_ == Watch::kCongestion ||
      (watch_ == Watch::kCongestionIfLikely && may_saturate(memory, meter_))) {
    congestion_ = std::make_unique<CongestionWatch>(fabric_);
    for (Meter* meter : all_meters_) meter->watchers.push_back(congestion_.get());
  }
}

void Window::note_use(Cycle until) {
  const auto cycles = static_cast<double>(std::max<Cycle>(until - meter_.window_start(), 1));
  for (std::size_t index = 0; index < channels_.size(); ++index) {
    ChannelLoad& channel = channels_[index];
    const std::uint64_t flits = fabric_.flits_sent({channel.link.from, channel.port});
    channel.use = static_cast<double>(flits - flits_before_[index]) / cycles;
  }
}

void Window::note_end() {
  stage_ = Stage::kDraining;
  if (next_look_ == meter_.window_end()) note_use(next_look_);
  if (!activity_.empty()) {
    std::ranges::transform(fabric_.activity(), activity_, activity_.begin(), std::minus());
  }
  if (!congestion_) return;
  for (Meter* meter : all_meters_) std::erase(meter->watchers, congestion_.get());
  diagnosis_ = congestion_->diagnose(meter_.window() - meter_.window() / 2);
  if (diagnosis_) diagnosis_->rate = meter_.shape().rate;
}

Cycle Window::next_look_at_drain() const {
  const Tally& tally = meter_.tally();
  const Cycle later = 2 * fabric_.now() + 1;
  if (tally.deliveries == 0 || (meter_.is_open() && meter_.wants_load(fabric_.now()))) return later;
  const Cycle crossing = tally.network_cycles / tally.deliveries;
  const Cycle limit = 2 * meter_.window_end() + kDrainCrossings * crossing;
  return fabric_.now() < limit ? std::min(limit, later) : kNever;
}

void Window::report(Results& results, Cycle end, std::uint64_t lost, bool is_ok) const {
  using namespace figures;
  const Tally& tally = meter_.tally();
  const LoadShape& shape = meter_.shape();
  const Cycle window = std::max<Cycle>(meter_.window(), 1);
  const auto rate = [&](std::uint64_t amount) {
    return static_cast<double>(amount) / shape.senders / static_cast<double>(window);
  };
  Throughput flits;
  for (const Throughput& source : tally.sources) {
    flits.offered += source.offered;
    flits.accepted += source.accepted;
  }
  const std::uint64_t measured = tally.latency.batches.count();
  const auto packets = static_cast<double>(std::max<std::uint64_t>(measured, 1));
  const std::uint64_t undelivered = tally.under_way - std::min(tally.under_way, lost);
  const double memory = memory_cycles(fabric_, meter_);
  const Stability stability =
      is_ok ? verdict_at_cut_.value_or(stability_of(memory, meter_, end, undelivered))
            : Stability::kTooShortToTell;

  results.set(kOffered, rate(flits.offered)).set(kAccepted, rate(flits.accepted));
  results.set(kOfferedBytes, rate(tally.offered_bytes)).set(kGoodput, rate(tally.accepted_bytes));
  results.set(kSaturated, stability == Stability::kSaturated);
  results.set(kSettled, stability != Stability::kTooShortToTell);
  results.set(kSaturationBound, shape.bound);
  results.set(kLatency, tally.latency.summary());
  report_vnets(tally.latency_by_vnet, results);
  results.set(kBreakdown, breakdown(tally, fabric_.config().node.startup_cycles));
  results.set(kHopsMean, static_cast<double>(tally.hops) / packets);
  results.set(kMeasuredPackets, measured).set(kRefusedPackets, tally.refused_packets);
  results.set(kUndeliveredPackets, undelivered);
  if (!fabric_.options().link_deaths.empty()) results.set(kLostPackets, lost);
  results.set(kFairness, fairness_of(tally.sources, window));
  if (!channels_.empty()) results.set(kChannelUse, channel_use(channels_));
  if (tally.round_trip.batches.count() > 0 || shape.is_closed_loop) {
    results.set(kRoundTrip, tally.round_trip.summary());
    results.set(kTransactions,
                static_cast<double>(tally.transactions) / static_cast<double>(window));
  }

  const bool has_cause = watch_ >= Watch::kCongestionIfLikely &&
                         stability == Stability::kSaturated && is_long_enough(memory, window);
  if (has_cause && diagnosis_) {
    report_diagnosis(*diagnosis_, fabric_.topology(), fabric_.config(), results);
  }
  const double seen_bytes_a_flit = static_cast<double>(tally.offered_bytes) /
                                   static_cast<double>(std::max<std::uint64_t>(flits.offered, 1));
  results.attach(Measurement{tally, meter_.window_start(), window, memory,
                             shape.bytes_a_flit > 0 ? shape.bytes_a_flit : seen_bytes_a_flit,
                             channels_, activity_, flows_.flows(), has_cause && !congestion_,
                             meter_.longest_wait(), is_cut_short()});
}

}  // namespace flitcube
