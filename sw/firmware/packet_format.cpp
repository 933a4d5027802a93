#include "sw/firmware/packet_format.h"

#include <algorithm>

namespace flitcube {

std::span<const std::uint8_t> PacketFormat::write_header(std::span<const Hop> route,
                                                         std::span<std::uint8_t> out) const {
  if (is_short(route.size()))
    return write_short_header(
        route, [](Hop hop) { return hop; }, out.data());
  // A copy stays in registers, where a store to `out` might have changed the members.
  const PacketFormat format = *this;
  out = out.first(header_bytes(route.size()));
  std::ranges::fill(out, 0);
  std::uint8_t* flit = out.data();
  unsigned bit = 0;
  const auto put = [&](Hop hop) {
    if (bit + format.field_bits_ > 8 * format.flit_bytes_) {
      flit += format.flit_bytes_;
      bit = 0;
    }
    // The widest field has 10 bits, and starts at an even one. So none spans three bytes.
    const unsigned bits = format.field_for(hop) << bit % 8;
    flit[bit / 8] |= bits;
    bit += format.field_bits_;
    flit[(bit - 1) / 8] |= bits >> 8;
  };
  std::ranges::for_each(route, put);
  put(end_after(route.empty() ? Hop{} : route.back()));
  return out;
}

Hop PacketFormat::hop_at(std::span<const std::uint8_t> header, std::size_t index) const {
  const std::size_t bit =
      index / fields_per_flit_ * flit_bytes_ * 8 + index % fields_per_flit_ * field_bits_;
  unsigned bits = header[bit / 8];
  if (bit % 8 + field_bits_ > 8) bits |= unsigned{header[bit / 8 + 1]} << 8;
  return hop(bits >> bit % 8);
}

void PacketFormat::keep_to_first_vc(std::span<std::uint8_t> header) const {
  if (class_mask_ == 0) return;
  const std::size_t fields = header.size() / flit_bytes_ * fields_per_flit_;
  for (std::size_t index = 0; index < fields; ++index) {
    const Hop hop = hop_at(header, index);
    // The port code 0, of an adaptive header.
    if (hop.port == static_cast<Port>(-1)) return;
    const std::size_t first = index / fields_per_flit_ * flit_bytes_ * 8 +
                              index % fields_per_flit_ * field_bits_ + port_bits_;
    for (const std::size_t bit : {first, first + 1}) {
      if (hop.vc_class != VcClass::kUpper) header[bit / 8] |= 1U << bit % 8;
    }
    if (ejects(hop)) return;
  }
}

bool PacketFormat::holds_end_mark(const std::uint8_t* flit) const {
  for (unsigned index = 0; index < fields_per_flit_; ++index) {
    if (hop_at({flit, flit_bytes_}, index).port + 1U == end_mark_) return true;
  }
  return false;
}

}  // namespace flitcube
