#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "models/config/config.h"
#include "sw/firmware/packet_format.h"

namespace flitcube {

// What a router makes of a head flit.
class RouteStage {
 public:
  RouteStage(const RouterConfig& config, unsigned link_ports)
      : format_(link_ports, config.vcs, config.flit_bytes),
        all_port_(config.ports == Ports::kAll) {}

  const PacketFormat& format() const { return format_; }

  // The output channel for a head that came by channel `input`, and its class there.
  Hop output(unsigned input, std::uint64_t head) const {
    const unsigned links = format_.ports();
    Hop hop = format_.hop(head);
    if (all_port_ && input >= links) {
      hop.port = static_cast<Port>(input - links);
    } else {
      hop.port =
          static_cast<Port>(format_.ejects(hop) ? links + (all_port_ ? input : 0) : hop.port);
    }
    return hop;
  }

  // Whether the head holds no field for the next router, and so is not sent on.
  bool spends(unsigned input, std::uint64_t head, bool tail) const {
    return format_.field(head >> format_.field_bits()) == 0 && !tail &&
           output(input, head).port < format_.ports();
  }

  // Removes this router's field.
  void shift(std::span<std::uint64_t> head) const {
    const unsigned bits = format_.field_bits();
    for (std::size_t word = 0; word + 1 < head.size(); ++word) {
      head[word] = head[word] >> bits | head[word + 1] << (64 - bits);
    }
    head.back() >>= bits;
  }

 private:
  PacketFormat format_;
  bool all_port_;
};

}  // namespace flitcube
