#include "models/router/route_stage.h"

#include <algorithm>

#include "models/router/vc_picker.h"

namespace flitcube {

RouteStage::RouteStage(const RouterConfig& config, unsigned links, unsigned input, unsigned vc)
    : decoder_(config, links), config_(config), input_(input), vc_(vc) {}

void RouteStage::compute(const InputBuffer& buffer, std::span<const OutputState> outputs) {
  if (buffer.count() == 0) {
    state_ = State::kIdle;
    return;
  }
  front_is_tail_ = buffer.front().tail;
  if (!holding_) {
    state_ = route_head(buffer, outputs);
    return;
  }
  invariant(outputs[output_].is_held(output_vc_), "a packet keeps its channel until its tail");
  const bool has_credit = outputs[output_].counter(output_vc_).credits() > 0;
  state_ = has_credit ? State::kRequesting : State::kStarved;
}

RouteStage::State RouteStage::route_head(const InputBuffer& buffer,
                                         std::span<const OutputState> outputs) {
  const FlitWires& head = buffer.front();
  const unsigned length = std::max<unsigned>(head.length, 1);
  if (config_.switching == Switching::kStoreAndForward && buffer.count() < length) {
    return State::kIdle;
  }
  const Hop hop = decoder_.output(input_, head.data[0]);
  const VcPick pick =
      pick_vc(outputs[hop.port], hop.vc_class, config_.buffers_whole_packets() ? length : 1);
  if (!pick.vc) return pick.any_free ? State::kStarved : State::kBlocked;
  output_ = hop.port;
  output_vc_ = *pick.vc;
  return State::kRequesting;
}

FlitWires RouteStage::leaving(const FlitWires& front) const {
  FlitWires flit = front;
  flit.vc = static_cast<std::uint8_t>(output_vc_);
  if (!holding_) {
    flit.valid = !decoder_.is_spent(input_, front.data[0], front.tail);
    decoder_.shift(flit.data);
  }
  return flit;
}

void RouteStage::commit(bool granted, std::span<const CreditWires> from_outputs,
                        CreditWires& to_input) {
  invariant(!granted || state_ == State::kRequesting, "only a request is granted");
  const bool lost = state_ == State::kRequesting && !granted;
  const bool acknowledged = config_.switching == Switching::kCircuit && holding_ &&
                            has_vc(from_outputs[output_].ack, output_vc_);
  if (granted) to_input.credit |= vc_bit(vc_);
  if (acknowledged) to_input.ack |= vc_bit(vc_);
  if (lost || state_ == State::kBlocked) to_input.blocked |= vc_bit(vc_);
  if (state_ == State::kStarved) to_input.starved |= vc_bit(vc_);
  if (granted) holding_ = !front_is_tail_;
}

}  // namespace flitcube
