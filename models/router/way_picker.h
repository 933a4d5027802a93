#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <span>

#include "models/router/reservations.h"
#include "models/router/vc_picker.h"

namespace flitcube {

// An output, and the virtual channels that a head may take there.
struct WayPick {
  unsigned output = 0;
  VcMask allowed = 0;
};

// For an adaptive head in virtual channel `vc`, which has hops left on `ports` and can reach
// `reachable`. It takes the lowest port whose adaptive channels are all open, or else the lowest
// with any open, or else the escape channel of the lowest port of all.
inline WayPick pick_way(const RouterConfig& config, unsigned vc, std::uint64_t ports,
                        std::uint64_t reachable, unsigned length,
                        std::span<const OutputState> outputs, const Reservations& reserved) {
  const VcMask escape = in_vnet_of(vc, 1, config);
  const VcMask adaptive = in_vnet_of(vc, (1U << config.vcs) - 2, config);
  // Behind another packet in a buffer, a head would have lost its escape.
  const bool needs_empty = !config.buffers_whole_packets();
  const unsigned credits = needs_empty ? config.buffer_flits : credits_to_take_vc(config, length);
  std::optional<WayPick> open;
  for (std::uint64_t left = ports & reachable; left != 0; left &= left - 1) {
    const unsigned port = std::countr_zero(left);
    const VcMask usable = pick_vc(outputs[port], adaptive, credits, reserved.at(port)).usable;
    if (usable == adaptive) return {port, usable};
    if (usable != 0 && !open) open = {port, usable};
  }
  if (open) return *open;
  const int lowest = std::countr_zero(ports & reachable);
  return {static_cast<unsigned>(lowest), lowest == std::countr_zero(ports) ? escape : VcMask{0}};
}

}  // namespace flitcube
