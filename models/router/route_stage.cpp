#include "models/router/route_stage.h"

#include <algorithm>

namespace flitcube {

void RouteStage::compute(const InputBuffer& buffer, std::span<const OutputState> outputs,
                         const Reservations& reserved) {
  wanted_vcs_ = 0;
  state_ = aside_ = State::kIdle;
  if (buffer.count() == 0) return;
  front_is_tail_ = buffer.front().tail;
  if (rules_.config.multicast) {
    plan_copy(buffer.front(), outputs);
    if (copier_.is_sent()) return;
  }
  if (!holding_ && !claimed_) {
    state_ = route_head(buffer, outputs, reserved);
    return;
  }
  const unsigned vc = is_for_copy_ ? vc_ : output_vc_;
  invariant(outputs[output()].is_held(vc), "a packet keeps its channel until its tail");
  state_ = outputs[output()].counter(vc).credits() > 0 ? State::kRequesting : State::kStarved;
}

void RouteStage::plan_copy(const FlitWires& front, std::span<const OutputState> outputs) {
  const HeaderDecoder& decoder = rules_.decoder;
  const bool is_due = copier_.is_due(!holding_, decoder.asks_for_copy(input_, front.data[0]));
  is_for_copy_ = is_due && !(holding_ && rules_.copies_aside);
  if (!is_due) return;
  copy_is_dropped_ = copier_.drops(!holding_, decoder.holds_end_mark(front), front.tail);
  if (is_for_copy_) return;
  aside_ = outputs[ejection()].counter(vc_).credits() > 0 ? State::kRequesting : State::kStarved;
}

RouteStage::State RouteStage::route_head(const InputBuffer& buffer,
                                         std::span<const OutputState> outputs,
                                         const Reservations& reserved) {
  const RouterConfig& config = rules_.config;
  const FlitWires& head = buffer.front();
  const unsigned length = std::max<unsigned>(head.length, 1);
  if (config.switching == Switching::kStoreAndForward && buffer.count() < length) {
    return State::kIdle;
  }
  // A separate allocator works in the last of the head's cycles.
  const bool is_separate = config.vc_allocator == VcAllocator::kSeparate;
  if (stood_ + (is_separate ? 1 : 0) < config.head_cycles) return State::kRouting;

  const auto [port, allowed] = way_of(head, outputs, reserved);
  const unsigned credits = credits_to_take_vc(config, length);
  const VcPick to_leave =
      pick_vc(outputs[port], allowed, std::max(credits, 1U), reserved.at(port) & ~reserved_vcs_);
  output_ = port;
  output_vc_ = to_leave.vc.value_or(0);
  if (config.vc_allocator != VcAllocator::kCombined) {
    wanted_vcs_ = pick_vc(outputs[port], allowed, credits).usable;
  }
  if (to_leave.vc && !is_separate) return State::kRequesting;
  if (wanted_vcs_ != 0) return State::kClaiming;
  return to_leave.any_free && !to_leave.any_room ? State::kStarved : State::kBlocked;
}

WayPick RouteStage::way_of(const FlitWires& head, std::span<const OutputState> outputs,
                           const Reservations& reserved) {
  const HeaderDecoder& decoder = rules_.decoder;
  const std::uint64_t ports = decoder.adaptive_ports(input_, head.data[0]);
  is_adaptive_ = ports != 0;
  if (is_adaptive_) {
    return pick_way(rules_.config, vc_, ports, decoder.reachable(input_),
                    std::max<unsigned>(head.length, 1), outputs, reserved);
  }
  if (is_for_copy_) return {ejection(), vc_bit(vc_)};
  const Hop hop = decoder.output(input_, head.data[0]);
  return {hop.port, allowed_vcs(rules_.config, hop.vc_class, vc_)};
}

// A head that has asked for the crossbar too may find that it cannot use it.
void RouteStage::on_vc_allocation(std::optional<unsigned> vc, const OutputState& output) {
  if (!vc) {
    state_ = State::kBlocked;
    return;
  }
  claimed_ = true;
  output_vc_ = *vc;
  if (output.counter(*vc).credits() == 0) state_ = State::kStarved;
}

void RouteStage::send_on(unsigned output, FlitWires& flit) const {
  const HeaderDecoder& decoder = rules_.decoder;
  const bool is_copy = is_for_copy_ || output != output_;
  flit.vc = static_cast<std::uint8_t>(is_copy ? vc_ : output_vc_);
  if (is_copy) flit.valid = !copy_is_dropped_;
  if (holding_) return;
  if (is_adaptive_) {
    flit.data[0] -= decoder.format().one_hop(output);
    return;
  }
  if (!is_copy) flit.valid = !decoder.is_spent(input_, flit.data[0], flit.tail);
  decoder.shift(FlitWidth(rules_.config.flit_bytes).data(flit));
}

bool RouteStage::commit(bool granted, bool granted_aside, std::span<const CreditWires> from_outputs,
                        CreditWires& to_input) {
  invariant(!granted || state_ == State::kRequesting, "only a request is granted");
  const bool lost = state_ == State::kRequesting && !granted;
  const bool acknowledged = rules_.config.switching == Switching::kCircuit && holding_ &&
                            !(copier_.is_sent() && front_is_tail_) &&
                            has_vc(from_outputs[output_].ack, output_vc_);
  const bool leaves =
      rules_.config.multicast ? commit_copy(granted, granted_aside, to_input) : granted;
  if (leaves) to_input.credit |= vc_bit(vc_);
  if (acknowledged) to_input.ack |= vc_bit(vc_);
  if (lost || state_ == State::kBlocked) to_input.blocked |= vc_bit(vc_);
  if (state_ == State::kStarved) to_input.starved |= vc_bit(vc_);
  if (state_ == State::kRouting) ++stood_;
  if (rules_.heads_reserve_vcs && !holding_) {
    if (state_ != State::kRequesting) reserved_vcs_ |= lost_vc_;
    lost_vc_ = lost && !is_adaptive_ ? vc_bit(output_vc_) : 0;
  }
  if (leaves) holding_ = !front_is_tail_;
  if (!granted) return leaves;
  reserved_vcs_ = 0;
  stood_ = 0;
  claimed_ = false;
  return leaves;
}

bool RouteStage::commit_copy(bool granted, bool granted_aside, CreditWires& to_input) {
  if (aside_ == State::kStarved) to_input.starved |= vc_bit(vc_);
  if (aside_ == State::kRequesting && !granted_aside) to_input.blocked |= vc_bit(vc_);
  if (is_for_copy_ ? granted : granted_aside) copier_.on_copied(copy_is_dropped_);
  if (granted && !is_for_copy_) copier_.on_sent();
  const bool leaves = copier_.is_sent() && (aside_ == State::kIdle || granted_aside);
  if (leaves) copier_.on_popped(!holding_);
  return leaves;
}

}  // namespace flitcube
