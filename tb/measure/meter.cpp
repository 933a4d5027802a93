#include "tb/measure/meter.h"

#include <algorithm>

#include "sw/topology/endpoints.h"

namespace flitcube {

Meter::Meter(const Fabric& fabric, UnloadedTimes& unloaded, const Load& load, Cycle first_cycle,
             bool is_open)
    : fabric_(fabric),
      unloaded_(unloaded),
      load_(load),
      startup_(fabric.config().node.startup_cycles),
      window_start_(first_cycle + load.warmup),
      window_end_(window_start_ + load.cycles),
      load_end_(is_open ? kNever : window_end_ + load.cycles),
      is_open_(is_open) {
  if (const unsigned vnets = fabric.config().router.vnets; vnets > 1) {
    tally_.latency_by_vnet.resize(vnets);
  }
}

void Meter::expect(const LoadShape& shape) {
  shape_ = shape;
  tally_.sources.assign(shape.sources, {});
  queues_.assign(std::size_t{shape.sources} * shape.queues, {});
  queue_share_ = std::max<std::uint64_t>(kBacklogPackets / queues_.size(), 8);
}

void Meter::close(Cycle window_end, Cycle load_end) {
  window_end_ = std::min(window_end_, window_end);
  load_end_ = std::min(load_end_, load_end);
  if (on_close) on_close();
}

void Meter::tell_of_offer(const Packet& packet, std::uint32_t flits, ByteCount bytes) const {
  const std::size_t hops =
      hops_between_routers(fabric_.topology(), packet.source, packet.target, packet.route.size());
  for (TrafficWatcher* watcher : watchers) watcher->on_offered(packet, hops, flits, bytes);
}

// Only queues that are past their share ask, so a jammed port does not starve the others of work.
bool Meter::refuses(std::uint64_t held) {
  if (fabric_.packets_in_flight() + held < kBacklogPackets || shape_.is_closed_loop) return false;
  if (fabric_.now() < window_end_) ++tally_.refused_packets;
  return true;
}

void Meter::on_answered(Cycle now, std::optional<std::uint64_t> stretch, Cycle round_trip) {
  tally_.transactions += in_window(now) ? 1 : 0;
  if (stretch) tally_.round_trip.add(*stretch, round_trip);
}

void Meter::forget_waits() {
  first_judged_stretch_ = BatchMeans::kBatches / 2;
  for (Queue& queue : queues_) queue = {queue.backlog};
}

double Meter::longest_wait() const {
  double longest = 0;
  for (const Queue& queue : queues_) {
    if (queue.packets > 0)
      longest = std::max(longest, static_cast<double>(queue.waits) / queue.packets);
  }
  return longest;
}

// Some judged packets may get through all the same: those that a node sends to itself.
bool Meter::has_stalled_queue() const {
  constexpr std::uint64_t kMany = 8;
  constexpr std::uint64_t kHeldForEachThrough = 4;
  return std::ranges::any_of(queues_, [](const Queue& queue) {
    return queue.backlog >= kMany + kHeldForEachThrough * queue.packets;
  });
}

}  // namespace flitcube
