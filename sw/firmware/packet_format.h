#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include "sw/base/types.h"

namespace flitcube {

// Where a packet's payload belongs. It follows the header, in flits of its own.
struct Placement {
  // From the start of the buffer that the target receives into.
  ByteCount offset = 0;
  // Unused bytes in the tail flit.
  std::uint32_t padding = 0;

  constexpr std::uint64_t encode() const { return offset | std::uint64_t{padding} << kOffsetBits; }
  static constexpr Placement decode(std::uint64_t bits) {
    return {static_cast<ByteCount>(bits % kMaxImageBytes),
            static_cast<std::uint32_t>(bits >> kOffsetBits)};
  }

  friend constexpr bool operator==(Placement, Placement) = default;

  static constexpr unsigned kOffsetBits = std::countr_zero(kMaxImageBytes);
};

// The layout of a packet, as docs/router.md gives it.
class PacketFormat {
 public:
  // With `ejects_in_class`, a packet keeps the class of its last hop on the ejection channel.
  constexpr PacketFormat(unsigned ports, unsigned vcs, unsigned flit_bytes,
                         bool ejects_in_class = false)
      : ejects_in_class_(ejects_in_class),
        ports_(ports),
        flit_bytes_(flit_bytes),
        port_bits_(std::bit_width(ports + 1)),
        field_bits_(port_bits_ + (vcs > 1 ? 2 : 0)),
        end_mark_((1U << port_bits_) - 1),
        field_mask_((1U << field_bits_) - 1),
        fields_per_flit_(8 * flit_bytes / field_bits_),
        placement_flits_(divide_rounding_up(4U, flit_bytes)) {}

  constexpr unsigned ports() const { return ports_; }
  constexpr unsigned flit_bytes() const { return flit_bytes_; }
  constexpr unsigned field_bits() const { return field_bits_; }

  constexpr unsigned header_flits(std::size_t hops) const {
    return static_cast<unsigned>(hops) / fields_per_flit_ + 1;
  }
  constexpr std::size_t header_bytes(std::size_t hops) const {
    return std::size_t{header_flits(hops)} * flit_bytes_;
  }
  constexpr unsigned placement_flits() const { return placement_flits_; }
  constexpr std::uint32_t payload_flits(ByteCount bytes) const {
    return divide_rounding_up<ByteCount>(bytes, flit_bytes_);
  }

  // Flit `index` of those that carry `placement`.
  constexpr std::uint64_t placement_flit(Placement placement, unsigned index) const {
    const std::uint64_t bits = placement.encode() >> 8 * flit_bytes_ * index;
    return flit_bytes_ < 8 ? bits % (std::uint64_t{1} << 8 * flit_bytes_) : bits;
  }
  // Opens a payload that belongs in no memory. No send has this placement: at the last offset there
  // is room for one byte or for none, and it gives the padding of neither.
  constexpr Placement no_placement() const {
    return {kMaxImageBytes - 1, flit_bytes_ == 2 ? 2U : 1U};
  }

  // Writes `route` and the end mark to the first header_bytes() of `out`, and returns those.
  std::span<const std::uint8_t> write_header(std::span<const Hop> route,
                                             std::span<std::uint8_t> out) const;

  // The lowest field of a header flit.
  constexpr unsigned field(std::uint64_t flit) const { return flit & field_mask_; }
  constexpr Hop hop(std::uint64_t flit) const {
    return {static_cast<Port>((flit & end_mark_) - 1),
            static_cast<VcClass>(field(flit) >> port_bits_)};
  }
  constexpr bool ejects(Hop hop) const { return hop.port >= ports_; }

  // Field `index` of a whole header.
  Hop hop_at(std::span<const std::uint8_t> header, std::size_t index) const;

 private:
  bool ejects_in_class_;
  unsigned ports_;
  unsigned flit_bytes_;
  unsigned port_bits_;
  unsigned field_bits_;
  unsigned end_mark_;
  unsigned field_mask_;
  unsigned fields_per_flit_;
  // Four bytes hold an offset and the padding of flits up to that size; wider flits have room.
  unsigned placement_flits_;
};

// The virtual channels of a class, one bit each.
constexpr unsigned vcs_of_class(VcClass vc_class, unsigned vcs) {
  const unsigned all = (1U << vcs) - 1;
  const unsigned lower = (1U << vcs / 2) - 1;
  if (vcs == 1 || vc_class == VcClass::kAny) return all;
  if (vc_class == VcClass::kFirst) return 1;
  return vc_class == VcClass::kLower ? lower : all & ~lower;
}

}  // namespace flitcube
