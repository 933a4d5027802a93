#include "sw/firmware/packet_format.h"

namespace flitcube {

std::span<const std::uint8_t> PacketFormat::write_header(std::span<const Hop> route,
                                                         std::span<std::uint8_t> out) const {
  const unsigned class_mask = (1U << (field_bits_ - port_bits_)) - 1;
  // Ejection keeps packets in order if the last link did.
  const bool ordered = !route.empty() && route.back().vc_class == VcClass::kFirst;
  const Hop end{static_cast<Port>(end_mark() - 1), ordered ? VcClass::kFirst : VcClass::kAny};
  std::size_t byte = 0;
  for (std::size_t next = 0; next <= route.size();) {
    const std::size_t flit_end = byte + flit_bytes_;
    unsigned pending = 0;
    unsigned pending_bits = 0;
    for (unsigned slot = 0; slot < fields_per_flit_ && next <= route.size(); ++slot, ++next) {
      const Hop step = next < route.size() ? route[next] : end;
      const unsigned vc_class = static_cast<unsigned>(step.vc_class) & class_mask;
      pending |= ((step.port + 1U) | vc_class << port_bits_) << pending_bits;
      pending_bits += field_bits_;
      if (pending_bits >= 8) {
        out[byte++] = static_cast<std::uint8_t>(pending);
        pending >>= 8;
        pending_bits -= 8;
      }
    }
    for (; byte < flit_end; pending = 0) out[byte++] = static_cast<std::uint8_t>(pending);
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
