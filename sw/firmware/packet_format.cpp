#include "sw/firmware/packet_format.h"

#include <algorithm>

namespace flitcube {

std::span<const std::uint8_t> PacketFormat::write_header(std::span<const Hop> route,
                                                         std::span<std::uint8_t> out) const {
  // A copy stays in registers, where a store to `out` might have changed the members.
  const PacketFormat format = *this;
  const auto code = [format](Hop hop) {
    const unsigned vc_class = static_cast<unsigned>(hop.vc_class) & format.class_mask_;
    return (hop.port + 1U) | vc_class << format.port_bits_ |
           (hop.drops_copy ? 1U : 0U) * format.copy_bit_;
  };
  // An ejection channel always keeps packets in order, if the last link did.
  const VcClass last = route.empty() ? VcClass::kAny : route.back().vc_class;
  const Hop end{static_cast<Port>(end_mark_ - 1),
                ejects_in_class_ || last == VcClass::kFirst ? last : VcClass::kAny};

  out = out.first(header_bytes(route.size()));
  std::ranges::fill(out, 0);
  // Most headers fit one word of one flit.
  if (route.size() < fields_per_flit_ && (route.size() + 1) * field_bits_ <= 64) {
    std::uint64_t word = code(end);
    for (auto hop = route.rbegin(); hop != route.rend(); ++hop)
      word = word << format.field_bits_ | code(*hop);
    for (std::uint8_t* byte = out.data(); word != 0; word >>= 8)
      *byte++ = static_cast<std::uint8_t>(word);
    return out;
  }
  std::uint8_t* flit = out.data();
  unsigned bit = 0;
  const auto put = [&](Hop hop) {
    if (bit + format.field_bits_ > 8 * format.flit_bytes_) {
      flit += format.flit_bytes_;
      bit = 0;
    }
    // The widest field has 10 bits, and starts at an even one. So none spans three bytes.
    const unsigned bits = code(hop) << bit % 8;
    flit[bit / 8] |= bits;
    bit += format.field_bits_;
    flit[(bit - 1) / 8] |= bits >> 8;
  };
  std::ranges::for_each(route, put);
  put(end);
  return out;
}

Hop PacketFormat::hop_at(std::span<const std::uint8_t> header, std::size_t index) const {
  const std::size_t bit =
      index / fields_per_flit_ * flit_bytes_ * 8 + index % fields_per_flit_ * field_bits_;
  unsigned bits = header[bit / 8];
  if (bit % 8 + field_bits_ > 8) bits |= unsigned{header[bit / 8 + 1]} << 8;
  return hop(bits >> bit % 8);
}

bool PacketFormat::holds_end_mark(const std::uint8_t* flit) const {
  for (unsigned index = 0; index < fields_per_flit_; ++index) {
    if (hop_at({flit, flit_bytes_}, index).port + 1U == end_mark_) return true;
  }
  return false;
}

}  // namespace flitcube
