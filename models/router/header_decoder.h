#pragma once

#include <cstdint>
#include <span>

#include "models/config/config.h"
#include "sw/firmware/packet_format.h"

namespace flitcube {

// Reads the lowest field of a head flit, and shifts it out.
class HeaderDecoder {
 public:
  HeaderDecoder(const RouterConfig& config, unsigned links)
      : format_(links, config.vcs, config.flit_bytes), all_port_(config.ports == Ports::kAll) {}

  // The output channel for a head that came by channel `input`, and its class there.
  Hop output(unsigned input, std::uint64_t head) const {
    const unsigned links = format_.ports();
    Hop hop = format_.hop(head);
    if (all_port_ && input >= links) {
      hop.port = static_cast<Port>(input - links);
    } else if (format_.ejects(hop)) {
      hop.port = static_cast<Port>(links + (all_port_ ? input : 0));
    }
    return hop;
  }

  // Whether the head holds no field for the next router, and so is not sent on.
  bool is_spent(unsigned input, std::uint64_t head, bool tail) const {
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
