#include "tb/workloads/traffic/generator.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "tb/experiment/seat.h"

namespace flitcube {
namespace {

// What a packet carries in its label, so that the generator stores nothing for it.
struct Ticket {
  static constexpr unsigned kUnmeasured = 15;

  // When the request joined its source queue.
  std::uint64_t cycle : 47;
  std::uint64_t queue : 6;
  std::uint64_t kind : 6;
  // In an open window, 0 for all that are measured.
  std::uint64_t batch : 4;
  std::uint64_t is_reply : 1;

  bool is_measured() const { return batch != kUnmeasured; }
  std::uint64_t stretch(const Meter& meter) const {
    return meter.is_open() ? meter.stretch_at(cycle) : batch;
  }
};
static_assert(4 * kMaxTrafficCycles + kMaxOverheadCycles < Cycle{1} << 47);
static_assert(kMaxPorts <= 64 && kMaxPacketKinds <= 64);

std::unique_ptr<Arrivals> arrivals_for(const TrafficSpec& spec, const Sources& senders,
                                       double flits_a_request, bool is_open, Random random) {
  const Cycle horizon = is_open ? kMaxTrafficCycles : spec.warmup + 2 * spec.cycles;
  if (spec.flows) return flow_arrivals(senders.slots(), *spec.flows, horizon, random);
  const double packets = spec.rate / flits_a_request * senders.peak();
  return spec.burst ? bursty_arrivals(senders.slots(), packets, *spec.burst, horizon, random)
                    : steady_arrivals(senders.slots(), packets, horizon, random);
}

}  // namespace

TrafficGenerator::TrafficGenerator(Seat& seat, const TrafficSpec& spec, double flits_a_request)
    : fabric_(seat.fabric()),
      meter_(seat.meter()),
      spec_(spec),
      account_(seat.account()),
      startup_(fabric_.config().node.startup_cycles),
      origin_(seat.entry.at + startup_),
      format_(fabric_.format()),
      senders_(fabric_.topology(), spec),
      site_(!spec.job.empty()  ? &seat.site_of(spec.job)
            : !spec.on.empty() ? &own_site_.emplace(spec.on)
                               : nullptr),
      is_everywhere_(site_ == nullptr && spec.targets.empty() && spec.pattern.weights.empty()),
      requests_(fabric_, spec, Random(seat.seed(), kRequestStream)),
      replies_(fabric_, spec, Random(seat.seed(), kReplyStream), true),
      arrivals_(arrivals_for(spec, senders_, flits_a_request, meter_.is_open(),
                             Random(seat.seed(), kArrivalStream))),
      next_(arrivals_->next()),
      fanout_(spec.fanout > 1 ? std::make_unique<Fanout>(seat, *this, requests_, spec.fanout,
                                                         senders_.target_count())
                              : nullptr) {
  if (spec.replies_go_first || !spec.counts_queueing)
    held_.emplace(fabric_.topology().endpoint_count());
  sends_directly_ = !held_ && !fanout_ && !meter_.is_open();
  await_arrival();
  // A slow source's next packet would keep the run going.
  meter_.on_close = [this] {
    if (next_.cycle == kNever || meter_.wants_load(origin_ + next_.cycle)) return;
    fabric_.cancel_alarm(next_alarm_);
    next_ = {};
  };
  for (unsigned round = 0; round < spec.outstanding; ++round) {
    for (NodeId slot = 0; slot < senders_.slots(); ++slot)
      schedule(origin_, senders_.rank_in(slot));
  }
  if (site_ == nullptr) return;
  site_->on_resuming.emplace_back([this](Cycle cycle) {
    for (const NodeId rank : std::exchange(paused_, {})) schedule(cycle, rank);
  });
}

void TrafficGenerator::schedule(Cycle due, NodeId rank, std::optional<Delivery> request) {
  if (std::exchange(last_due_, due) != due || pending_.empty()) fabric_.wake_at(due, *this);
  pending_.push({due, scheduled_++, rank, request});
}

void TrafficGenerator::await_arrival() {
  if (next_.cycle != kNever) next_alarm_ = fabric_.set_alarm(origin_ + next_.cycle, *this);
}

[[gnu::flatten]] void TrafficGenerator::on_wake(Cycle now) {
  if (meter_.is_stopped()) return;
  batch_ = !meter_.in_window(now) ? Ticket::kUnmeasured
           : meter_.is_open()     ? 0
                                  : meter_.stretch_at(now);
  if (!pending_.empty()) take_up_pending(now);
  offer_arrivals(now);
  if (held_) release_held(now);
}

void TrafficGenerator::take_up_pending(Cycle now) {
  for (; !pending_.empty() && pending_.top().due <= now; pending_.pop()) {
    const Pending& next = pending_.top();
    next.request ? reply(*next.request, next.rank, now) : renew(next.rank, now);
  }
}

void TrafficGenerator::release_held(Cycle now) {
  held_.value().release(now, [&](Packet& packet) {
    if (!spec_.counts_queueing && !std::bit_cast<Ticket>(packet.label).is_reply) {
      start_latency(packet);
    }
    fabric_.inject(*this, packet);
  });
}

void TrafficGenerator::on_tail_leaves(NodeId source, Cycle cycle) {
  held_.value().free_from(source, cycle + 1);
  fabric_.wake_last(cycle + 1, *this, account_);
}

void TrafficGenerator::offer_arrivals(Cycle now) {
  if (now < origin_ || next_.cycle != now - origin_) return;
  if (!meter_.wants_load(now)) next_ = {};
  for (; next_.cycle == now - origin_; next_ = arrivals_->next()) {
    if (next_.is_void || !senders_.keeps(next_.source, requests_.random())) continue;
    const NodeId rank = senders_.rank_in(next_.source);
    const std::optional<NodeId> target = next_.target ? next_.target : draw_target(rank);
    if (target) request(rank, *target, now);
  }
  await_arrival();
}

// Nothing if the source is absent, or the pattern gives it no target that is present.
std::optional<NodeId> TrafficGenerator::draw_target(NodeId rank) {
  if (!spec_.absent.empty()) return draw_present_target(rank);
  return senders_.draw_target(rank, nodes(), requests_.random());
}

std::optional<NodeId> TrafficGenerator::draw_present_target(NodeId rank) {
  constexpr unsigned kMaxDraws = 32;
  for (unsigned draw = 0; draw < kMaxDraws && !spec_.absent[rank]; ++draw) {
    const NodeId target = senders_.draw_target(rank, nodes(), requests_.random());
    if (!spec_.absent[target]) return target;
  }
  return std::nullopt;
}

void TrafficGenerator::renew(NodeId rank, Cycle now) {
  if (!meter_.wants_load(now)) return;
  if (stands_still(now)) return paused_.push_back(rank);
  if (const auto target = draw_target(rank)) request(rank, *target, now);
}

void TrafficGenerator::request(NodeId rank, NodeId target, Cycle now) {
  const unsigned kind = requests_.draw_kind();
  const PacketLength length = spec_.kinds[kind].length(false);
  const NodeId source = Sources::node_of(rank, nodes());
  Packet packet =
      fanout_ ? fanout_->make(source, spec_.targets.empty() ? nodes() : spec_.targets, length)
              : requests_.make(source, target, length);
  // It is drawn all the same, so that the later packets are those of a job that stayed.
  if (stands_still(now)) return;
  if (batch_ != Ticket::kUnmeasured) count_offered(packet, rank, length);

  const unsigned index =
      meter_.shape().queues > 1 && !packet.route.empty() ? packet.route[0].port : 0;
  const auto held = [this] {
    return (held_ ? held_->size() : overflow_.size()) +
           (spec_.service_interval > 0 ? pending_.size() : 0);
  };
  if (!meter_.admits(meter_.queue(rank, index), held)) return;
  packet.label = std::bit_cast<std::uint64_t>(Ticket{now, index, kind, Ticket::kUnmeasured, 0});
  if (spec_.counts_queueing) start_latency(packet);
  send(packet, false, now);
}

void TrafficGenerator::start_latency(Packet& request) {
  request.waited = 0;
  auto ticket = std::bit_cast<Ticket>(request.label);
  ticket.batch = batch_;
  request.label = std::bit_cast<std::uint64_t>(ticket);
  meter_.on_sent(request, ticket.is_measured(), true);
}

void TrafficGenerator::send(Packet& packet, bool is_urgent, Cycle now) {
  packet.account = account_;
  sends_directly_ ? fabric_.inject(*this, packet) : send_indirectly(packet, is_urgent, now);
}

void TrafficGenerator::send_indirectly(const Packet& packet, bool is_urgent, Cycle now) {
  if (held_) return held_->add(packet, is_urgent, now);
  const auto inject = [this](const Packet& one) {
    meter_.is_open() ? overflow_.inject(one) : fabric_.inject(owner_, one);
  };
  fanout_ ? fanout_->send(packet, inject) : inject(packet);
}

void TrafficGenerator::count_offered(const Packet& packet, NodeId rank, PacketLength length) {
  const ByteCount bytes =
      length.bytes > 0 ? length.bytes : packet.payload_flits * format_.flit_bytes();
  meter_.on_offered(packet, is_everywhere_ ? packet.source : rank, requests_.flits_of(packet),
                    bytes);
}

[[gnu::flatten]] void TrafficGenerator::on_delivery(const Delivery& delivery) {
  if (meter_.is_stopped()) return;
  const auto ticket = std::bit_cast<Ticket>(delivery.label);
  const PacketKind& kind = spec_.kinds[ticket.kind];
  const NodeId asker = ticket.is_reply ? delivery.target : delivery.source;
  const NodeId rank = site_ != nullptr ? site_->rank_at(asker, ticket.cycle) : asker;
  const ByteCount bytes =
      kind.length(ticket.is_reply).payload_bytes(format_, requests_.header_hops(delivery));
  meter_.on_delivery(delivery, is_everywhere_ ? delivery.source : rank, bytes);

  Meter::Queue& queue = meter_.queue(rank, ticket.queue);
  if (ticket.is_measured()) {
    // A growing queue must show even if the latency leaves it out.
    meter_.measure(delivery, ticket.stretch(meter_),
                   ticket.is_reply ? delivery.created : ticket.cycle, queue);
  }
  if (!ticket.is_reply && kind.reply_flits > 0) return serve(delivery, rank, queue);
  meter_.on_done(queue, ticket.is_measured());
  if (ticket.is_reply) on_reply(delivery, rank);
}

void TrafficGenerator::on_reply(const Delivery& delivery, NodeId rank) {
  const auto ticket = std::bit_cast<Ticket>(delivery.label);
  meter_.on_answered(delivery.delivered,
                     ticket.is_measured() ? std::optional(ticket.stretch(meter_)) : std::nullopt,
                     startup_ + delivery.delivered - ticket.cycle);
  if (spec_.outstanding > 0) schedule(delivery.delivered + startup_, rank);
}

void TrafficGenerator::serve(const Delivery& request, NodeId rank, Meter::Queue& queue) {
  Cycle taken = request.delivered;
  if (spec_.service_interval > 0) {
    Cycle& free_from = server_free_from_[request.target];
    taken = std::max(taken, free_from);
    free_from = taken + spec_.service_interval;
    const auto ticket = std::bit_cast<Ticket>(request.label);
    if (ticket.is_measured() && meter_.is_judged(ticket.stretch(meter_))) {
      queue.waits += static_cast<std::int64_t>(taken - request.delivered);
    }
  }
  schedule(taken + spec_.service_cycles + startup_ + reply_pause(), rank, request);
}

void TrafficGenerator::reply(const Delivery& request, NodeId rank, Cycle now) {
  auto ticket = std::bit_cast<Ticket>(request.label);
  ticket.is_reply = 1;
  const PacketLength length = spec_.kinds[ticket.kind].length(true);
  Packet packet = replies_.make(request.target, request.source, length);
  packet.label = std::bit_cast<std::uint64_t>(ticket);
  packet.waited = reply_pause();
  if (meter_.in_window(now)) count_offered(packet, rank, length);
  meter_.on_sent(packet, ticket.is_measured(), false);
  send(packet, spec_.replies_go_first, now);
}

}  // namespace flitcube
