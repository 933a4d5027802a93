#include "models/fast/planes/dying_links.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace flitcube::sliced {

DyingLinks::DyingLinks(FabricState& state, Ledger& ledger)
    : state_(state),
      ledger_(ledger),
      shared_{state.context, {state.context.config, state.shape.links, 0}} {
  for (const auto& [wire, queue] : state.links.dying()) {
    links_.emplace(std::pair(wire.from.node, wire.from.channel),
                   DyingLink{.wire = wire,
                             .first_queue = queue,
                             .breaker = breakers_.breaker_of(wire.link.value()).value(),
                             .stages = Pipeline<VcMask>(state.shape.router.stages),
                             .passed = std::vector<std::uint32_t>(state.shape.all_vcs)});
  }
}

void DyingLinks::on_sent(NodeId node, unsigned channel, unsigned vc) {
  links_.at({node, channel}).entering = vc_bit(vc);
}

void DyingLinks::on_answer(const Links::Single& answer) {
  const LaneFacts& facts = state_.shape.facts[answer.lane];
  CreditWires& wires = links_.at({answer.node, facts.channel}).answers;
  (answer.kind == Links::Single::Kind::kAck ? wires.ack : wires.credit) |= vc_bit(facts.vc);
}

void DyingLinks::forward() {
  shared_.now = state_.clock.cycle;
  for (auto& [channel, link] : links_) forward(link);
  if (std::exchange(shared_.saw_activity, false)) state_.clock.note_activity();
}

// A breaker asks of the data only whether it has the end mark, as all ones do.
FlitWires DyingLinks::flit_on(const DyingLink& link, unsigned vc) {
  const Parcel& parcel = state_.parcels[state_.parcels.queue(link.first_queue + vc).front];
  const std::uint32_t left = parcel.flits - link.passed[vc];
  const RouterConfig& router = state_.shape.router;
  FlitWires flit{true, left == 1, static_cast<std::uint8_t>(vc),
                 static_cast<std::uint16_t>(router.buffers_whole_packets() ? left : 0), parcel.tag};
  if (left <= parcel.fillers ||
      parcel.spent + link.passed[vc] + 1 >= state_.context.scoreboard[parcel.tag].header_flits) {
    std::memset(flit.data.data(), 0xff, router.flit_bytes);
  }
  return flit;
}

void DyingLinks::forward(DyingLink& link) {
  const VcMask coming = link.stages.shift(std::exchange(link.entering, 0));
  const FlitWires flit = coming != 0 ? flit_on(link, std::countr_zero(coming)) : FlitWires{};
  const bool was_dead = link.breaker.is_dead();
  const FlitWires passed = link.breaker.forward(flit);
  for (unsigned vc = 0; link.breaker.is_dead() && !was_dead && vc < link.passed.size(); ++vc) {
    if (link.passed[vc] != 0) cut(link, vc);
  }
  if (flit.valid) {
    ParcelQueue& own = state_.parcels.queue(link.first_queue + flit.vc);
    if (link.passed[flit.vc]++ == 0 && !link.breaker.is_dead()) {
      const ParcelId onward = state_.parcels.make(Parcel(state_.parcels[own.front]));
      state_.parcels.push(state_.parcels.queue(link.wire.to.node, far_lane(link, flit.vc)), onward);
    }
    if (flit.tail) {
      state_.parcels.free(state_.parcels.pop(own));
      link.passed[flit.vc] = 0;
    }
  }
  if (!passed.valid) return;
  ++state_.parcels.queue(link.wire.to.node, far_lane(link, passed.vc)).written;
  state_.links.send_flit(link.wire.from.node, link.wire.from.channel, passed.vc,
                         link.wire.timing.flit_cycles());
}

// A packet that has told its length keeps it. Any other ends with its first filler.
void DyingLinks::cut(const DyingLink& link, unsigned vc) {
  const Parcel& parcel = state_.parcels[state_.parcels.queue(link.first_queue + vc).front];
  const std::uint32_t left = parcel.flits - link.passed[vc];
  const unsigned fillers = state_.shape.router.buffers_whole_packets() ? left : 1;
  shorten(link.wire.to.node, far_lane(link, vc), left - fillers, fillers);
}

void DyingLinks::shorten(Parcel& parcel, std::uint32_t by, unsigned fillers) const {
  parcel.flits -= by;
  parcel.fillers = std::max<unsigned>(parcel.fillers, fillers);
  parcel.is_stale = !parcel.is_adaptive;
}

// Follows the packet, which is the last in each lane on its way, to its head.
void DyingLinks::shorten(NodeId node, unsigned lane, std::uint32_t by, unsigned fillers) {
  Parcels& parcels = state_.parcels;
  for (;;) {
    const ParcelQueue& queue = parcels.queue(node, lane);
    const NodeBits input = state_.planes.input(node, lane);
    const bool has_head = queue.front != 0;
    const bool is_at_front = !has_head || (queue.front == queue.back && !input[kConnected]);
    if (is_at_front && input[kKnown]) {
      parcels.set_remaining(node, lane, parcels.remaining(node, lane) - by);
    }
    if (has_head) return shorten(parcels[queue.back], by, fillers);

    const LaneFacts& output = state_.shape.facts[queue.output_lane];
    const QueueId far = state_.links.far_queue(node, output.channel, output.vc);
    parcels.queue(far).written -= by;
    if (ledger_.counts_by_lane()) {
      ledger_.book(node, output.channel, queue.account, -std::int64_t{by}, 0);
    }
    if (!dies(node, output.channel)) {
      node = parcels.node_of(far);
      lane = parcels.lane_of(far);
      continue;
    }
    const DyingLink& next = links_.at({node, output.channel});
    const ParcelQueue& own = parcels.queue(far);
    shorten(parcels[own.back], by, fillers);
    if (next.breaker.is_dead() || own.front != own.back || next.passed[output.vc] == 0) return;
    node = next.wire.to.node;
    lane = far_lane(next, output.vc);
  }
}

}  // namespace flitcube::sliced
