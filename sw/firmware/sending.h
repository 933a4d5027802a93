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
inline FirmwareRoute route_in_order(std::span<const Port> ports) {
  FirmwareRoute route;
  for (const Port port : ports) route.push_back({port, VcClass::kFirst});
  return route;
}

// Writes the header of `send`, and starts it.
inline void send_over(Hal& hal, const FirmwareRoute& route, Send send) {
  // A hop takes at most a byte, and the last flit up to 128.
  std::array<std::uint8_t, kMaxFirmwareHops + 1 + 128> header;
  send.header = hal.format().write_header({route.begin(), route.size()}, header);
  hal.send(send);
}

}  // namespace flitcube
