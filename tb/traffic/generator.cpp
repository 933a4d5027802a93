#include "tb/traffic/generator.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace flitcube {
namespace {

// What a packet carries in its label, so that the generator stores nothing for it.
struct Ticket {
  static constexpr unsigned kUnmeasured = 15;

  // When the request joined its source queue.
  std::uint64_t cycle : 47;
  std::uint64_t queue : 6;
  std::uint64_t kind : 6;
  std::uint64_t batch : 4;
  std::uint64_t is_reply : 1;
};
static_assert(3 * kMaxTrafficCycles + kMaxOverheadCycles < Cycle{1} << 47);
static_assert(kMaxPorts <= 64 && kMaxPacketKinds <= 64);

std::unique_ptr<Arrivals> arrivals_for(const Fabric& fabric, const TrafficSpec& spec) {
  const NodeId nodes = fabric.topology().endpoint_count();
  const Cycle horizon = spec.warmup + 2 * spec.cycles;
  const Random random(fabric.config().seed, kArrivalStream);
  if (spec.flows) return flow_arrivals(nodes, *spec.flows, horizon, random);
  const double packets = spec.rate / mean_real_flits(fabric, spec);
  return spec.burst ? bursty_arrivals(nodes, packets, *spec.burst, horizon, random)
                    : steady_arrivals(nodes, packets, horizon, random);
}

}  // namespace

TrafficGenerator::TrafficGenerator(Fabric& fabric, const TrafficSpec& spec,
                                   std::function<bool()> ends_window)
    : fabric_(fabric),
      config_(fabric.config()),
      format_(fabric.format()),
      unloaded_(fabric),
      spec_(spec),
      ends_window_(std::move(ends_window)),
      requests_(fabric, spec, Random(config_.seed, kRequestStream)),
      replies_(fabric, spec, Random(config_.seed, kReplyStream), spec.reply_vc_class),
      window_start_(config_.node.startup_cycles + spec.warmup),
      window_end_(window_start_ + spec.cycles),
      arrivals_(arrivals_for(fabric, spec)),
      next_(arrivals_->next()),
      queues_per_node_(config_.router.local_channels(fabric.topology().port_count())),
      queues_(std::size_t{fabric.topology().endpoint_count()} * queues_per_node_),
      queue_share_(std::max<std::uint64_t>(kBacklogPackets / queues_.size(), 8)) {
  tally_.sources.resize(fabric.topology().endpoint_count());
  if (spec.replies_go_first || !spec.counts_queueing) held_.emplace(tally_.sources.size());
  if (next_.cycle != kNever) fabric_.wake_at(next_.cycle + config_.node.startup_cycles, *this);
}

void TrafficGenerator::on_wake(Cycle now) {
  if (is_stopped_) return;
  for (; !pending_replies_.empty() && pending_replies_.front().due <= now;
       pending_replies_.pop_front()) {
    send_reply(pending_replies_.front());
  }
  offer_arrivals(now);
  if (!held_) return;
  held_->release(now, [&](Packet& packet) {
    if (!spec_.counts_queueing && !std::bit_cast<Ticket>(packet.label).is_reply) {
      start_latency(packet, now);
    }
    fabric_.inject(*this, packet);
  });
}

void TrafficGenerator::on_tail_leaves(NodeId source, Cycle cycle) {
  held_.value().free_from(source, cycle + 1);
  fabric_.wake_at(cycle + 1, *this);
}

void TrafficGenerator::offer_arrivals(Cycle now) {
  const Cycle startup = config_.node.startup_cycles;
  if (now < startup || next_.cycle != now - startup) return;

  if (ends_window_ && now < window_end_ && ends_window_()) window_end_ = now;
  if (now >= window_end_ && (tally_.under_way == 0 || tally_.refused_packets > 0)) {
    next_ = {};
    return;
  }
  for (; next_.cycle == now - startup; next_ = arrivals_->next()) offer(next_, now);
  if (next_.cycle != kNever) fabric_.wake_at(next_.cycle + startup, *this);
}

void TrafficGenerator::offer(const Arrival& arrival, Cycle now) {
  const std::optional<NodeId> target = requests_.target_of(arrival);
  if (!target) return;
  const unsigned kind = requests_.draw_kind();
  const PacketLength length = spec_.kinds[kind].length(false);
  Packet packet = requests_.make(arrival.source, *target, length);
  if (in_window(now)) count_offered(packet, length);

  // Refusing by queue keeps a jammed port from starving the others of work.
  const unsigned queue = queues_per_node_ > 1 && !packet.route.empty() ? packet.route[0].port : 0;
  std::uint32_t& waiting = queue_of(arrival.source, queue).backlog;
  if (waiting >= queue_share_ &&
      fabric_.packets_in_flight() + (held_ ? held_->size() : 0) >= kBacklogPackets) {
    if (now < window_end_) ++tally_.refused_packets;
    return;
  }
  ++waiting;
  packet.label = std::bit_cast<std::uint64_t>(Ticket{now, queue, kind, Ticket::kUnmeasured, 0});
  if (spec_.counts_queueing) start_latency(packet, now);
  send(packet, false, now);
}

void TrafficGenerator::start_latency(Packet& request, Cycle now) {
  request.waited = 0;
  if (!in_window(now)) return;
  auto ticket = std::bit_cast<Ticket>(request.label);
  ticket.batch = (now - window_start_) * BatchMeans::kBatches / spec_.cycles;
  request.label = std::bit_cast<std::uint64_t>(ticket);
  ++tally_.under_way;
  unloaded_.on_sent(request);
}

void TrafficGenerator::send(const Packet& packet, bool is_urgent, Cycle now) {
  if (held_) return held_->add(packet, is_urgent, now);
  fabric_.inject(*this, packet);
}

void TrafficGenerator::send_reply(const PendingReply& reply) {
  const auto ticket = std::bit_cast<Ticket>(reply.label);
  const PacketLength length = spec_.kinds[ticket.kind].length(true);
  Packet packet = replies_.make(reply.source, reply.target, length);
  packet.label = reply.label;
  packet.waited = reply_pause();
  if (in_window(reply.due)) count_offered(packet, length);
  if (ticket.batch != Ticket::kUnmeasured) unloaded_.on_sent(packet);
  send(packet, spec_.replies_go_first, reply.due);
}

void TrafficGenerator::on_delivery(const Delivery& delivery) {
  if (is_stopped_) return;
  auto ticket = std::bit_cast<Ticket>(delivery.label);
  const bool measured = ticket.batch != Ticket::kUnmeasured;
  const Cycle startup = config_.node.startup_cycles;
  if (in_window(delivery.delivered)) {
    count_accepted(delivery, spec_.kinds[ticket.kind].length(ticket.is_reply));
  }
  ++tally_.deliveries;
  tally_.network_cycles += delivery.delivered - delivery.injected;
  SourceQueue& queue = queue_of(ticket.is_reply ? delivery.target : delivery.source, ticket.queue);
  if (measured) measure(delivery, ticket.batch, queue);

  if (!ticket.is_reply && spec_.kinds[ticket.kind].reply_flits > 0) {
    ticket.is_reply = 1;
    const Cycle due = delivery.delivered + startup + reply_pause();
    if (pending_replies_.empty() || pending_replies_.back().due != due) fabric_.wake_at(due, *this);
    pending_replies_.push_back(
        {due, delivery.target, delivery.source, std::bit_cast<std::uint64_t>(ticket)});
    return;
  }
  --queue.backlog;
  if (!measured) return;
  --tally_.under_way;
  if (ticket.is_reply)
    tally_.round_trip.add(ticket.batch, startup + delivery.delivered - ticket.cycle);
}

void TrafficGenerator::count_offered(const Packet& packet, PacketLength length) {
  const std::uint32_t flits = requests_.flits_of(packet);
  const ByteCount bytes =
      length.payload_bytes(format_, requests_.header_hops(packet.source, packet.route));
  tally_.sources[packet.source].offered += flits;
  tally_.offered_bytes += bytes;
  for (TrafficWatcher* watcher : watchers_) {
    const std::size_t hops =
        hops_between_routers(fabric_.topology(), packet.source, packet.target, packet.route.size());
    watcher->on_offered(packet, hops, flits, bytes);
  }
}

void TrafficGenerator::count_accepted(const Delivery& delivery, PacketLength length) {
  const ByteCount bytes = length.payload_bytes(format_, requests_.header_hops(delivery));
  tally_.sources[delivery.source].accepted += delivery.flits;
  tally_.accepted_bytes += bytes;
  for (TrafficWatcher* watcher : watchers_) watcher->on_accepted(delivery, bytes);
}

void TrafficGenerator::measure(const Delivery& delivery, unsigned batch, SourceQueue& queue) {
  const Cycle startup = config_.node.startup_cycles;
  const Cycle latency = startup + delivery.delivered - delivery.created;
  tally_.latency.add(batch, latency);
  for (TrafficWatcher* watcher : watchers_) watcher->on_measured(delivery, latency);
  tally_.hops += delivery.hops;

  const UnloadedTimes::Times times = unloaded_.of(delivery);
  const auto head = static_cast<double>(times.head);
  const auto unloaded = static_cast<double>(times.tail);
  LatencyParts& parts = tally_.parts;
  parts.startup += static_cast<double>(startup);
  parts.queue += static_cast<double>(delivery.injected - delivery.created);
  parts.hops += head;
  parts.serialization += unloaded - head;
  parts.blocked += static_cast<double>(delivery.delivered - delivery.injected) - unloaded;
  if (batch < BatchMeans::kBatches / 2) return;
  ++queue.late_packets;
  // A growing queue must show here even if the latency leaves it out.
  const auto ticket = std::bit_cast<Ticket>(delivery.label);
  const Cycle made = ticket.is_reply ? delivery.created : ticket.cycle;
  queue.late_waits += static_cast<double>(delivery.delivered - made) - unloaded;
}

double TrafficGenerator::longest_wait() const {
  double longest = 0;
  for (const SourceQueue& queue : queues_) {
    if (queue.late_packets > 0) longest = std::max(longest, queue.late_waits / queue.late_packets);
  }
  return longest;
}

}  // namespace flitcube
