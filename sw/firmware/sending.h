#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "sw/firmware/bounded_list.h"
#include "sw/firmware/hal.h"

namespace flitcube {

// The longest route that a node has room to write a header for.
inline constexpr std::size_t kMaxFirmwareHops = 255;

using FirmwareRoute = BoundedList<Hop, kMaxFirmwareHops>;

// Where one of a whole's equal shares starts. They differ by at most one.
constexpr ByteCount share_start(ByteCount whole, unsigned share, unsigned shares) {
  return whole / shares * share + whole % shares * share / shares;
}

// One virtual channel carries all packets of a send, so that they cannot get in each other's way.
// Only where that could deadlock does the host add this to a port, for the upper class.
inline constexpr Port kInUpperClass = 0x80;

constexpr Port port_with_class(Hop hop) {
  return hop.vc_class == VcClass::kUpper ? hop.port | kInUpperClass : hop.port;
}

inline FirmwareRoute route_in_order(std::span<const Port> ports) {
  FirmwareRoute route;
  for (const Port port : ports) {
    route.push_back({static_cast<Port>(port % kInUpperClass),
                     port < kInUpperClass ? VcClass::kFirst : VcClass::kUpper});
  }
  return route;
}

// Writes the header of `send`, and starts it.
inline void send_over(Hal& hal, const FirmwareRoute& route, Send send) {
  // A hop takes at most two bytes, and the last flit up to 128.
  std::array<std::uint8_t, 2 * (kMaxFirmwareHops + 1) + 128> header;
  send.header = hal.format().write_header({route.begin(), route.size()}, header);
  hal.send(send);
}

}  // namespace flitcube
