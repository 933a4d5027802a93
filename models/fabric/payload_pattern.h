#pragma once

#include <cstdint>

#include "models/fabric/tag.h"
#include "sw/firmware/packet_format.h"

namespace flitcube {

// The payload of packets that are not from memory. It opens with a placement that cannot be, so
// that no interface stores it, and then differs in every packet, flit and word.
class PayloadPattern {
 public:
  explicit PayloadPattern(const PacketFormat& format)
      : last_word_((format.flit_bytes() - 1) / 8),
        opening_flits_(format.placement_flits()),
        flit_bits_(8 * format.flit_bytes()),
        last_mask_(~std::uint64_t{0} >> (64 * (last_word_ + 1) - flit_bits_)),
        opening_(format.no_placement().encode()) {}

  // `flit` counts from the first after the header.
  void write(Tag tag, std::uint32_t flit, std::uint64_t* data) const {
    for_each_word(tag, flit, [data](unsigned index, std::uint64_t word) { data[index] = word; });
  }

  bool matches(Tag tag, std::uint32_t flit, const std::uint64_t* data) const {
    std::uint64_t differences = 0;
    for_each_word(tag, flit,
                  [&](unsigned index, std::uint64_t word) { differences |= data[index] ^ word; });
    return differences == 0;
  }

 private:
  template <typename Visit>
  void for_each_word(Tag tag, std::uint32_t flit, Visit visit) const {
    constexpr std::uint64_t kOdd = 0x9e3779b97f4a7c15;
    std::uint64_t mixed = (std::uint64_t{tag} * 8191 + flit) * kOdd;
    std::uint64_t word = flit < opening_flits_ ? opening_ >> flit * flit_bits_ : mixed;
    for (unsigned index = 0; index < last_word_; ++index) {
      visit(index, word);
      word = mixed += kOdd << 16;
    }
    visit(last_word_, word & last_mask_);
  }

  unsigned last_word_;
  unsigned opening_flits_;
  unsigned flit_bits_;
  std::uint64_t last_mask_;
  std::uint64_t opening_;
};

}  // namespace flitcube
