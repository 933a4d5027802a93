#pragma once

#include <bit>
#include <optional>

#include "models/router/output_state.h"
#include "sw/firmware/packet_format.h"

namespace flitcube {

struct VcPick {
  // Some virtual channel of the class is held by no packet.
  bool any_free = false;
  // The free ones that have enough credits, and the best of them.
  VcMask usable = 0;
  std::optional<unsigned> vc;
};

// The virtual channel of `output` that a head would take, if it needs `credits`.
inline VcPick pick_vc(const OutputState& output, VcClass vc_class, unsigned credits) {
  const auto of_class = static_cast<VcMask>(vcs_of_class(vc_class, output.vcs()));
  VcPick pick;
  VcMask drained = 0;
  for (unsigned vc = 0; vc < output.vcs(); ++vc) {
    if (!has_vc(of_class, vc) || output.is_held(vc)) continue;
    pick.any_free = true;
    if (output.counter(vc).credits() >= credits) pick.usable |= vc_bit(vc);
    if (output.counter(vc).has_all()) drained |= vc_bit(vc);
  }
  // Behind an empty buffer the packet queues after no other.
  if (pick.usable != 0) pick.vc = std::countr_zero(drained != 0 ? drained : pick.usable);
  return pick;
}

// The credits that a virtual channel must have before a packet of `length` flits may take it.
// 0 if any will do.
inline unsigned credits_to_take_vc(const RouterConfig& config, unsigned length) {
  if (config.vc_release == VcRelease::kCredit) return config.buffer_flits;
  if (config.buffers_whole_packets()) return length;
  return 0;
}

}  // namespace flitcube
