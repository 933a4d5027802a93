#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <utility>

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

// The layout of a packet, as docs/reference/router.md gives it.
class PacketFormat {
 public:
  // With `ejects_in_class`, a packet keeps the class of its last hop on the ejection channel.
  constexpr PacketFormat(unsigned ports, unsigned vcs, unsigned flit_bytes,
                         bool ejects_in_class = false, bool multicasts = false)
      : ejects_in_class_(ejects_in_class),
        ports_(ports),
        flit_bytes_(flit_bytes),
        port_bits_(std::bit_width(ports + 1)),
        class_mask_(vcs > 1 ? 3 : 0),
        field_bits_(port_bits_ + (vcs > 1 ? 2 : 0) + (multicasts ? 1 : 0)),
        copy_bit_(multicasts ? 1U << (field_bits_ - 1) : 0),
        end_mark_((1U << port_bits_) - 1),
        field_mask_((1U << field_bits_) - 1),
        fields_per_flit_(8 * flit_bytes / field_bits_),
        placement_flits_(divide_rounding_up(4U, flit_bytes)) {}

  // The whole format in one word, as a node's register gives it.
  constexpr std::uint32_t code() const {
    return ports_ | flit_bytes_ << 8 | (class_mask_ & 1) << 16 | (ejects_in_class_ ? 1 << 17 : 0) |
           (copy_bit_ != 0 ? 1 << 18 : 0);
  }
  static constexpr PacketFormat from_code(std::uint32_t code) {
    return {code & 0xFF, 1 + (code >> 16 & 1), code >> 8 & 0xFF, (code >> 17 & 1) != 0,
            (code >> 18 & 1) != 0};
  }

  constexpr unsigned ports() const { return ports_; }
  constexpr unsigned flit_bytes() const { return flit_bytes_; }
  constexpr unsigned field_bits() const { return field_bits_; }
  // Without one, there is no header at all.
  constexpr unsigned fields_per_flit() const { return fields_per_flit_; }

  constexpr unsigned header_flits(std::size_t hops) const {
    return static_cast<unsigned>(hops) / fields_per_flit_ + 1;
  }
  // The hops of `route` that take a field each. An adaptive header is one flit, however long.
  static constexpr std::size_t fields_of(std::span<const Hop> route) {
    return is_adaptive(route) ? 0 : route.size();
  }
  static constexpr bool is_adaptive(std::span<const Hop> route) {
    return !route.empty() && route[0].vc_class == VcClass::kAdaptive;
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

  // Most headers fit one flit, and one word of the processor that writes them.
  constexpr bool is_short(std::size_t hops) const {
    return hops < fields_per_flit_ && (hops + 1) * field_bits_ <= 8 * sizeof(std::size_t);
  }
  // write_header() for those, from anything that `to_hop` makes hops of.
  template <typename Step, typename ToHop>
  std::span<const std::uint8_t> write_short_header(std::span<const Step> route, ToHop to_hop,
                                                   std::uint8_t* out) const {
    std::size_t word = field_for(end_after(route.empty() ? Hop{} : to_hop(route.back())));
    for (auto step = route.rbegin(); step != route.rend(); ++step) {
      word = word << field_bits_ | field_for(to_hop(*step));
    }
    const std::span flit(out, flit_bytes_);
    if (flit.size() >= sizeof word) {
      std::memcpy(out, &word, sizeof word);
      std::ranges::fill(flit.subspan(sizeof word), 0);
    } else {
      for (std::uint8_t& byte : flit)
        byte = static_cast<std::uint8_t>(std::exchange(word, word >> 8));
    }
    return flit;
  }

  // The lowest field of a header flit.
  constexpr unsigned field(std::uint64_t flit) const { return flit & field_mask_; }
  constexpr Hop hop(std::uint64_t flit) const {
    return {static_cast<Port>((flit & end_mark_) - 1),
            static_cast<VcClass>(flit >> port_bits_ & class_mask_), (flit & copy_bit_) != 0};
  }
  constexpr bool ejects(Hop hop) const { return hop.port >= ports_; }

  // Field `index` of a whole header.
  Hop hop_at(std::span<const std::uint8_t> header, std::size_t index) const;
  // Gives kFirst to each field of a whole header whose class has that channel.
  void keep_to_first_vc(std::span<std::uint8_t> header) const;
  // Of one flit.
  bool holds_end_mark(const std::uint8_t* flit) const;

  // An adaptive header has the port code 0, and then for each port the hops that are left on it.
  constexpr unsigned count_bits() const {
    return std::min(8U, (std::min(8 * flit_bytes_, 64U) - port_bits_) / ports_);
  }
  constexpr unsigned most_adaptive_hops() const { return (1U << count_bits()) - 1; }
  constexpr std::uint64_t one_hop(unsigned port) const {
    return std::uint64_t{1} << (port_bits_ + port * count_bits());
  }
  // One bit each; none if the header is of the other kind.
  constexpr std::uint64_t ports_with_hops(std::uint64_t flit) const {
    if ((flit & end_mark_) != 0) return 0;
    const unsigned bits = count_bits();
    std::uint64_t ports = 0;
    flit >>= port_bits_;
    for (unsigned port = 0; port < ports_; ++port, flit >>= bits) {
      if (flit % (1U << bits) != 0) ports |= std::uint64_t{1} << port;
    }
    return ports;
  }

 private:
  constexpr unsigned field_for(Hop hop) const {
    const unsigned vc_class = static_cast<unsigned>(hop.vc_class) & class_mask_;
    return (hop.port + 1U) | vc_class << port_bits_ | (hop.drops_copy ? 1U : 0U) * copy_bit_;
  }
  // An ejection channel always keeps packets in order, if the last link did.
  constexpr Hop end_after(Hop last) const {
    const bool keeps_class = ejects_in_class_ || last.vc_class == VcClass::kFirst;
    return {static_cast<Port>(end_mark_ - 1), keeps_class ? last.vc_class : VcClass::kAny};
  }

  bool ejects_in_class_;
  unsigned ports_;
  unsigned flit_bytes_;
  unsigned port_bits_;
  unsigned class_mask_;
  unsigned field_bits_;
  unsigned copy_bit_;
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
  if (vcs == 1 || vc_class == VcClass::kAny || vc_class == VcClass::kAdaptive) return all;
  if (vc_class == VcClass::kFirst) return 1;
  return vc_class == VcClass::kLower ? lower : all & ~lower;
}

}  // namespace flitcube
