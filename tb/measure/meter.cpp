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

void Meter::on_offered(const Packet& packet, NodeId source, std::uint32_t flits, ByteCount bytes) {
  tally_.sources[source].offered += flits;
  tally_.offered_bytes += bytes;
  for (TrafficWatcher* watcher : watchers) {
    const std::size_t hops =
        hops_between_routers(fabric_.topology(), packet.source, packet.target, packet.route.size());
    watcher->on_offered(packet, hops, flits, bytes);
  }
}

// Refusing by queue keeps a jammed port from starving the others of work.
bool Meter::admits(Queue& queue, std::uint64_t held) {
  if (queue.backlog >= queue_share_ && fabric_.packets_in_flight() + held >= kBacklogPackets &&
      !shape_.is_closed_loop) {
    if (fabric_.now() < window_end_) ++tally_.refused_packets;
    return false;
  }
  ++queue.backlog;
  return true;
}

bool Meter::on_delivery(const Delivery& delivery, NodeId source, ByteCount bytes) {
  if (is_stopped_) return false;
  ++tally_.deliveries;
  tally_.network_cycles += delivery.delivered - delivery.injected;
  if (in_window(delivery.delivered)) {
    tally_.sources[source].accepted += delivery.flits;
    tally_.accepted_bytes += bytes;
    for (TrafficWatcher* watcher : watchers) watcher->on_accepted(delivery, bytes);
  } else if (delivery.created >= window_end_) {
    ++tally_.later_packets;
    tally_.later_cycles += startup_ + delivery.delivered - delivery.created;
  }
  return true;
}

void Meter::measure(const Delivery& delivery, std::uint64_t stretch, Cycle made, Queue& queue) {
  const Cycle latency = startup_ + delivery.delivered - delivery.created;
  tally_.latency.add(stretch, latency);
  if (!tally_.latency_by_vnet.empty()) tally_.latency_by_vnet[delivery.vnet].add(stretch, latency);
  for (TrafficWatcher* watcher : watchers) watcher->on_measured(delivery, latency);
  tally_.hops += delivery.hops;
  tally_.flits += delivery.flits;

  const UnloadedTimes::Times times = unloaded_.of(delivery);
  const auto head = static_cast<double>(times.head);
  const auto unloaded = static_cast<double>(times.tail);
  LatencyParts& parts = tally_.parts;
  parts.startup += static_cast<double>(startup_);
  parts.queue += static_cast<double>(delivery.injected - delivery.created);
  parts.hops += head;
  parts.serialization += unloaded - head;
  parts.blocked += static_cast<double>(delivery.delivered - delivery.injected) - unloaded;
  if (!is_late(stretch)) return;
  ++queue.late_packets;
  queue.late_waits += static_cast<double>(delivery.delivered - made) - unloaded;
}

void Meter::on_answered(Cycle now, std::optional<std::uint64_t> stretch, Cycle round_trip) {
  tally_.transactions += in_window(now) ? 1 : 0;
  if (stretch) tally_.round_trip.add(*stretch, round_trip);
}

double Meter::longest_wait() const {
  double longest = 0;
  for (const Queue& queue : queues_) {
    if (queue.late_packets > 0) longest = std::max(longest, queue.late_waits / queue.late_packets);
  }
  return longest;
}

}  // namespace flitcube
