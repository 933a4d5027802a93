#pragma once

#include <optional>

#include "models/router/output_state.h"
#include "sw/firmware/packet_format.h"

namespace flitcube {

struct VcPick {
  // Some virtual channel of the class is held by no packet.
  bool any_free = false;
  // Nothing if no free one has enough credits.
  std::optional<unsigned> vc;
};

// The virtual channel of `output` that a head would take, if it needs `credits`.
inline VcPick pick_vc(const OutputState& output, VcClass vc_class, unsigned credits) {
  const auto of_class = static_cast<VcMask>(vcs_of_class(vc_class, output.vcs()));
  VcPick pick;
  for (unsigned vc = 0; vc < output.vcs(); ++vc) {
    if (!has_vc(of_class, vc) || output.is_held(vc)) continue;
    pick.any_free = true;
    if (output.counter(vc).credits() < credits) continue;
    // Behind an empty buffer the packet queues after no other.
    if (output.counter(vc).has_all()) return {true, vc};
    if (!pick.vc) pick.vc = vc;
  }
  return pick;
}

}  // namespace flitcube
