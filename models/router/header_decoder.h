#pragma once

#include <cstdint>
#include <span>

#include "models/config/config.h"
#include "models/router/wires.h"
#include "sw/firmware/packet_format.h"

namespace flitcube {

// Reads the lowest field of a head flit, and shifts it out.
class HeaderDecoder {
 public:
  HeaderDecoder(const RouterConfig& config, unsigned links)
      : format_(config.packet_format(links)), ports_(config.ports), adapts_(config.adapts()) {}

  const PacketFormat& format() const { return format_; }

  // The output channel for a head that came by channel `input`, and its class there. Not for an
  // adaptive one.
  Hop output(unsigned input, std::uint64_t head) const {
    const unsigned links = format_.ports();
    Hop hop = format_.hop(head);
    if (ports_ == Ports::kAll && input >= links) {
      hop.port = static_cast<Port>(input - links);
    } else if (format_.ejects(hop)) {
      // No route ends at a switch. One that does takes link 0, so that every header has a way.
      hop.port = static_cast<Port>(ports_ == Ports::kNone ? 0 : ejection(input));
    }
    return hop;
  }
  unsigned ejection(unsigned input) const {
    return format_.ports() + (ports_ == Ports::kAll ? input : 0);
  }
  // The links that `input` can reach, one bit each.
  std::uint64_t reachable(unsigned input) const {
    const bool has_one = ports_ == Ports::kAll && input >= format_.ports();
    return has_one ? std::uint64_t{1} << (input - format_.ports()) : ~std::uint64_t{0};
  }

  // Whether the head holds no field for the next router, and so is not sent on.
  bool is_spent(unsigned input, std::uint64_t head, bool tail) const {
    return format_.field(head >> format_.field_bits()) == 0 && !tail &&
           output(input, head).port < format_.ports();
  }

  // Whether the packet goes on by a link, and is also ejected here.
  bool asks_for_copy(unsigned input, std::uint64_t head) const {
    const Hop hop = format_.hop(head);
    return hop.drops_copy && !format_.ejects(hop) && ports_ != Ports::kNone &&
           (ports_ == Ports::kOne || input < format_.ports());
  }
  bool holds_end_mark(const FlitWires& flit) const {
    return format_.holds_end_mark(reinterpret_cast<const std::uint8_t*>(flit.data.data()));
  }

  // The ports on which an adaptive head has hops left, one bit each; none for any other head.
  std::uint64_t adaptive_ports(unsigned input, std::uint64_t head) const {
    const std::uint64_t ports = adapts_ ? format_.ports_with_hops(head) : 0;
    return (ports & reachable(input)) != 0 ? ports : 0;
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
  bool adapts_;
};

}  // namespace flitcube
