#include "tb/measure/window.h"

#include <algorithm>
#include <functional>

#include "sw/topology/endpoints.h"
#include "sw/topology/link_table.h"
#include "tb/measure/diagnosis_figures.h"
#include "tb/measure/load_figures.h"
#include "tb/measure/stability.h"

namespace flitcube {
namespace {

// A drain may take as long as the run so far. A network that is slow, and not overloaded, gets the
// time for this many packets to cross it one after another.
constexpr Cycle kDrainCrossings = 100;

Results channel_use(const std::vector<ChannelLoad>& channels) {
  using namespace figures;
  double total = 0;
  for (const ChannelLoad& channel : channels) total += channel.use;
  const ChannelLoad& busiest = *std::ranges::max_element(channels, {}, &ChannelLoad::use);
  Results use;
  use.set(kMeanUse, total / static_cast<double>(channels.size())).set(kMaxUse, busiest.use);
  return use.set(kBusiestFrom, busiest.link.from).set(kBusiestTo, busiest.link.to);
}

Results breakdown(const LatencyParts& sums, double packets) {
  using namespace figures;
  Results means;
  means.set(kOnStartup, sums.startup / packets).set(kInQueue, sums.queue / packets);
  means.set(kOnHops, sums.hops / packets).set(kBlocked, sums.blocked / packets);
  return means.set(kOnSerialization, sums.serialization / packets);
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
  if (stage_ == Stage::kDraining || cycle >= meter_.window_end()) {
    if (stage_ != Stage::kDraining) note_end();
    next_look_ = next_look_at_drain();
  } else if (meter_.is_open()) {
    // The fabric cannot be stopped just when the window closes, so the last look inside it counts.
    note_use(cycle);
    next_look_ = std::min(cycle + 16 + (cycle - meter_.window_start()) / 8, meter_.window_end());
  } else if (const Cycle middle = meter_.window_start() + meter_.window() / 2; cycle < middle) {
    next_look_ = middle;
  } else {
    stage_ = Stage::kSecondHalf;
    next_look_ = meter_.window_end();
    // Watching costs time, so it is kept for runs that seem to need it.
    if (watch_ == Watch::kCongestion || (watch_ == Watch::kCongestionIfLikely &&
                                         may_saturate(memory_cycles(fabric_, meter_), meter_))) {
      congestion_ = std::make_unique<CongestionWatch>(fabric_);
      for (Meter* meter : all_meters_) meter->watchers.push_back(congestion_.get());
    }
  }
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
      is_ok ? stability_of(memory, meter_, end, undelivered) : Stability::kTooShortToTell;

  results.set(kOffered, rate(flits.offered)).set(kAccepted, rate(flits.accepted));
  results.set(kOfferedBytes, rate(tally.offered_bytes)).set(kGoodput, rate(tally.accepted_bytes));
  results.set(kSaturated, stability == Stability::kSaturated);
  results.set(kSettled, stability != Stability::kTooShortToTell);
  results.set(kSaturationBound, shape.bound);
  results.set(kLatency, tally.latency.summary());
  report_vnets(tally.latency_by_vnet, results);
  results.set(kBreakdown, breakdown(tally.parts, packets));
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
                         stability == Stability::kSaturated && is_long_enough(memory, meter_);
  if (has_cause && diagnosis_) {
    report_diagnosis(*diagnosis_, fabric_.topology(), fabric_.config(), results);
  }
  const double seen_bytes_a_flit = static_cast<double>(tally.offered_bytes) /
                                   static_cast<double>(std::max<std::uint64_t>(flits.offered, 1));
  results.attach(Measurement{tally, meter_.window_start(), window, memory,
                             shape.bytes_a_flit > 0 ? shape.bytes_a_flit : seen_bytes_a_flit,
                             channels_, activity_, flows_.flows(), has_cause && !congestion_});
}

}  // namespace flitcube
