#include "sw/firmware/packet_format.h"

namespace flitcube {

std::span<const std::uint8_t> PacketFormat::write_header(std::span<const Hop> route,
                                                         std::span<std::uint8_t> out) const {
  // A copy stays in registers, where a store to `out` might have changed the members.
  const PacketFormat format = *this;
  const auto code = [format](Hop hop) {
    return format.field((hop.port + 1U) | static_cast<unsigned>(hop.vc_class) << format.port_bits_);
  };
  // Ejection keeps packets in order if the last link did.
  const bool ordered = !route.empty() && route.back().vc_class == VcClass::kFirst;
  const Hop end{static_cast<Port>(end_mark() - 1), ordered ? VcClass::kFirst : VcClass::kAny};

  std::size_t byte = 0;
  for (std::size_t next = 0; next <= route.size();) {
    const std::size_t flit_end = byte + format.flit_bytes_;
    const std::size_t fields_end = next + format.fields_per_flit_ <= route.size()
                                       ? next + format.fields_per_flit_
                                       : route.size() + 1;
    std::uint64_t pending = 0;
    for (unsigned bits = 0; next < fields_end; ++next, bits += format.field_bits_) {
      for (; bits > 56; bits -= 8, pending >>= 8) out[byte++] = static_cast<std::uint8_t>(pending);
      pending |= std::uint64_t{code(next < route.size() ? route[next] : end)} << bits;
    }
    for (; byte < flit_end; pending >>= 8) out[byte++] = static_cast<std::uint8_t>(pending);
  }
  return out.first(byte);
}

Hop PacketFormat::hop_at(std::span<const std::uint8_t> header, std::size_t index) const {
  const std::size_t bit =
      index / fields_per_flit_ * flit_bytes_ * 8 + index % fields_per_flit_ * field_bits_;
  unsigned bits = header[bit / 8];
  if (bit % 8 + field_bits_ > 8) bits |= unsigned{header[bit / 8 + 1]} << 8;
  return hop(bits >> bit % 8);
}

}  // namespace flitcube
