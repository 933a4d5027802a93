#pragma once

#include <bit>
#include <optional>

#include "models/router/output_state.h"
#include "sw/firmware/packet_format.h"

namespace flitcube {

struct VcPick {
  // Some virtual channel of the class is held by no packet.
  bool any_free = false;
  // Some free one has enough credits.
  bool any_room = false;
  // Those of them that are not reserved for other heads, and the best of these.
  VcMask usable = 0;
  std::optional<unsigned> vc;
};

// `vcs` count from the first of the virtual network that has `vc`.
inline VcMask in_vnet_of(unsigned vc, unsigned vcs, const RouterConfig& config) {
  return static_cast<VcMask>(config.vnets == 1 ? vcs : vcs << (vc - vc % config.vcs));
}

// Those that a head may leave on, if it came in on `input_vc`.
inline VcMask allowed_vcs(const RouterConfig& config, VcClass vc_class, unsigned input_vc) {
  const unsigned of_class = vcs_of_class(vc_class, config.vcs);
  if (config.vc_choice == VcChoice::kFree) return in_vnet_of(input_vc, of_class, config);
  const unsigned kept = input_vc % config.vcs % std::popcount(of_class);
  return in_vnet_of(input_vc, vc_bit(std::countr_zero(of_class) + kept), config);
}

// The virtual channel of `output` that a head would take, if it needs `credits`.
inline VcPick pick_vc(const OutputState& output, VcMask allowed, unsigned credits,
                      VcMask reserved_for_others = 0) {
  VcPick pick;
  VcMask drained = 0;
  for (unsigned vc = 0; vc < output.vcs(); ++vc) {
    if (!has_vc(allowed, vc) || output.is_held(vc)) continue;
    pick.any_free = true;
    if (output.counter(vc).credits() >= credits) pick.usable |= vc_bit(vc);
    if (output.counter(vc).has_all()) drained |= vc_bit(vc);
  }
  pick.any_room = pick.usable != 0;
  pick.usable &= ~reserved_for_others;
  drained &= pick.usable;
  // Behind an empty buffer the packet queues after no other.
  if (pick.usable != 0) pick.vc = std::countr_zero(drained != 0 ? drained : pick.usable);
  return pick;
}

// Of `usable`, which is not empty: the lowest above `last`, or else the lowest.
inline unsigned next_vc_in_turn(unsigned usable, unsigned last) {
  const unsigned above = usable >> (last + 1) << (last + 1);
  return std::countr_zero(above != 0 ? above : usable);
}

// The credits that a virtual channel must have before a packet of `length` flits may take it.
// 0 if any will do.
inline unsigned credits_to_take_vc(const RouterConfig& config, unsigned length) {
  if (config.vc_release == VcRelease::kCredit) return config.buffer_flits;
  if (config.buffers_whole_packets()) return length;
  return 0;
}

}  // namespace flitcube
