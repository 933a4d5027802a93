#include "models/router/route_stage.h"

#include <algorithm>

#include "models/router/vc_picker.h"

namespace flitcube {

void RouteStage::compute(const InputBuffer& buffer, std::span<const OutputState> outputs,
                         const Reservations& reserved) {
  wanted_vcs_ = 0;
  if (buffer.count() == 0) {
    state_ = State::kIdle;
    return;
  }
  front_is_tail_ = buffer.front().tail;
  if (!holding_ && !claimed_) {
    state_ = route_head(buffer, outputs, reserved);
    return;
  }
  invariant(outputs[output_].is_held(output_vc_), "a packet keeps its channel until its tail");
  const bool has_credit = outputs[output_].counter(output_vc_).credits() > 0;
  state_ = has_credit ? State::kRequesting : State::kStarved;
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

  const Hop hop = rules_.decoder.output(input_, head.data[0]);
  const unsigned credits = credits_to_take_vc(config, length);
  const VcMask allowed = allowed_vcs(config, hop.vc_class, vc_);
  const VcPick to_leave = pick_vc(outputs[hop.port], allowed, std::max(credits, 1U),
                                  reserved.at(hop.port) & ~reserved_vcs_);
  output_ = hop.port;
  output_vc_ = to_leave.vc.value_or(0);
  if (config.vc_allocator != VcAllocator::kCombined) {
    wanted_vcs_ = pick_vc(outputs[hop.port], allowed, credits).usable;
  }
  if (to_leave.vc && !is_separate) return State::kRequesting;
  if (wanted_vcs_ != 0) return State::kClaiming;
  return to_leave.any_free && !to_leave.any_room ? State::kStarved : State::kBlocked;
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

void RouteStage::send_on(FlitWires& flit) const {
  flit.vc = static_cast<std::uint8_t>(output_vc_);
  if (holding_) return;
  flit.valid = !rules_.decoder.is_spent(input_, flit.data[0], flit.tail);
  rules_.decoder.shift(FlitWidth(rules_.config.flit_bytes).data(flit));
}

void RouteStage::commit(bool granted, std::span<const CreditWires> from_outputs,
                        CreditWires& to_input) {
  invariant(!granted || state_ == State::kRequesting, "only a request is granted");
  const bool lost = state_ == State::kRequesting && !granted;
  const bool acknowledged = rules_.config.switching == Switching::kCircuit && holding_ &&
                            has_vc(from_outputs[output_].ack, output_vc_);
  if (granted) to_input.credit |= vc_bit(vc_);
  if (acknowledged) to_input.ack |= vc_bit(vc_);
  if (lost || state_ == State::kBlocked) to_input.blocked |= vc_bit(vc_);
  if (state_ == State::kStarved) to_input.starved |= vc_bit(vc_);
  if (state_ == State::kRouting) ++stood_;
  if (rules_.heads_reserve_vcs && !holding_) {
    if (state_ != State::kRequesting) reserved_vcs_ |= lost_vc_;
    lost_vc_ = lost ? vc_bit(output_vc_) : 0;
  }
  if (!granted) return;
  reserved_vcs_ = 0;
  stood_ = 0;
  claimed_ = false;
  holding_ = !front_is_tail_;
}

}  // namespace flitcube
