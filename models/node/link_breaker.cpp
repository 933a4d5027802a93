#include "models/node/link_breaker.h"

#include <cstring>
#include <utility>

namespace flitcube {

LinkBreaker::LinkBreaker(const RouterConfig& router, const PacketFormat& format, Cycle death,
                         BreakProbe& probe)
    : router_(router),
      format_(format),
      death_(death),
      probe_(probe),
      near_(router.all_vcs()),
      far_(router.all_vcs()) {}

FlitWires LinkBreaker::forward(const FlitWires& flit) {
  if (probe_.now() >= death_ && !std::exchange(is_dead_, true)) {
    for (const Lane& lane : far_) {
      if (lane.open.valid) probe_.on_cut(lane.open);
    }
  }
  note(near_, flit);
  if (is_dead_ && flit.valid) probe_.on_lost(flit);
  const FlitWires passed = is_dead_ ? next_filler() : flit;
  note(far_, passed);
  return passed;
}

CreditWires LinkBreaker::back(const CreditWires& wires) {
  CreditWires answer = is_dead_ ? CreditWires{} : wires;
  for (unsigned vc = 0; vc < router_.all_vcs(); ++vc) {
    if (is_dead_ && near_[vc].credits_out > 0) answer.credit |= vc_bit(vc);
    if (is_dead_ && near_[vc].awaits_ack) answer.ack |= vc_bit(vc);
    const auto take = [vc](Lane& lane, const CreditWires& back) {
      lane.credits_out -= has_vc(back.credit, vc) ? 1 : 0;
      lane.awaits_ack = lane.awaits_ack && !has_vc(back.ack, vc);
    };
    take(near_[vc], answer);
    take(far_[vc], wires);
  }
  return answer;
}

void LinkBreaker::note(std::vector<Lane>& lanes, const FlitWires& flit) const {
  if (!flit.valid || flit.vc >= lanes.size()) return;
  Lane& lane = lanes[flit.vc];
  ++lane.credits_out;
  lane.open = flit.tail ? FlitWires{} : flit;
  if (flit.tail) {
    lane.has_whole_header = false;
  } else if (!lane.has_whole_header && ends_header(flit)) {
    lane.has_whole_header = true;
    lane.awaits_ack = router_.switching == Switching::kCircuit;
  }
}

bool LinkBreaker::ends_header(const FlitWires& flit) const {
  return format_.holds_end_mark(reinterpret_cast<const std::uint8_t*>(flit.data.data()));
}

// A packet that has told its length gets all its flits. Any other needs only a tail.
FlitWires LinkBreaker::next_filler() {
  for (const Lane& lane : far_) {
    if (!lane.open.valid || lane.awaits_ack || lane.credits_out == router_.buffer_flits) continue;
    FlitWires filler = lane.open;
    filler.length -= router_.buffers_whole_packets() ? 1 : 0;
    filler.tail = filler.length <= 1;
    std::memset(filler.data.data(), 0xff, router_.flit_bytes);
    probe_.on_filler();
    return filler;
  }
  return {};
}

}  // namespace flitcube
