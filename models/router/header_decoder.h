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
      : format_(links, config.vcs, config.flit_bytes), ports_(config.ports) {}

  // The output channel for a head that came by channel `input`, and its class there.
  Hop output(unsigned input, std::uint64_t head) const {
    const unsigned links = format_.ports();
    Hop hop = format_.hop(head);
    if (ports_ == Ports::kAll && input >= links) {
      hop.port = static_cast<Port>(input - links);
    } else if (format_.ejects(hop)) {
      // No route ends at a switch. One that does takes link 0, so that every header has a way.
      const unsigned ejection = links + (ports_ == Ports::kAll ? input : 0);
      hop.port = static_cast<Port>(ports_ == Ports::kNone ? 0 : ejection);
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
  Ports ports_;
};

}  // namespace flitcube
