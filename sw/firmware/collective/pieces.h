#pragma once

#include <cstdint>

#include "sw/firmware/collective/collective.h"

namespace flitcube {

// One strand's piece of each block. A short vector on many ranks leaves most of them empty.
class Pieces {
 public:
  // Blocks that may_hold_data() tells of at once.
  static constexpr unsigned kGroup = 64;

  Pieces(const Collective& collective, unsigned strand);

  Extent of(unsigned block) const;
  // The whole of `count` blocks in a row.
  Extent of_blocks(unsigned first, unsigned count) const {
    return extent_of(units_before(first), units_before(first + count));
  }
  // A bit for each of the blocks from `first` on. Where it is 0, the piece is empty.
  std::uint64_t may_hold_data(unsigned first) const;

 private:
  ByteCount units_before(unsigned block) const {
    return fewest_units_ * block + spare_units_ * block / blocks_;
  }
  Extent extent_of(ByteCount first_unit, ByteCount end_unit) const;
  std::uint32_t filled_shares(ByteCount units) const;

  unsigned blocks_;
  unsigned strands_;
  unsigned strand_;
  bool takes_turns_;
  ByteCount unit_bytes_;
  ByteCount data_bytes_;
  // Each block has this many, and the spare ones are spread over all.
  ByteCount fewest_units_;
  ByteCount spare_units_;
  // may_hold_data(0) if no block were empty. It repeats after as many bits as there are strands.
  std::uint64_t pattern_ = 0;
};

}  // namespace flitcube
