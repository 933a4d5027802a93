#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "sw/firmware/hal.h"

namespace flitcube {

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

constexpr Hop hop_in_order(Port port) {
  return {static_cast<Port>(port % kInUpperClass),
          port < kInUpperClass ? VcClass::kFirst : VcClass::kUpper};
}

// Writes the header of `send`, and starts it.
inline void send_over(Hal& hal, const FirmwareRoute& route, Send send) {
  // A hop takes at most two bytes, and the last flit up to 128.
  std::array<std::uint8_t, 2 * (kMaxFirmwareHops + 1) + 128> header;
  send.header = hal.format().write_header({route.begin(), route.size()}, header);
  hal.send(send);
}

// The same for ports, each of which may have kInUpperClass.
inline void send_in_order(Hal& hal, std::span<const Port> ports, Send send) {
  const PacketFormat& format = hal.format();
  if (format.is_short(ports.size())) [[likely]] {
    std::array<std::uint8_t, 128> flit;
    send.header = format.write_short_header(
        ports, [](Port port) { return hop_in_order(port); }, flit.data());
    return hal.send(send);
  }
  FirmwareRoute route;
  for (const Port port : ports) route.push_back(hop_in_order(port));
  send_over(hal, route, send);
}

}  // namespace flitcube
