#include "sw/firmware/collective/pieces.h"

#include <algorithm>

#include "sw/firmware/sending.h"

namespace flitcube {

Pieces::Pieces(const Collective& collective, unsigned strand)
    : blocks_(collective.blocks()),
      strands_(collective.strands()),
      strand_(strand),
      // Strands take the longer pieces in turn, unless blocks change their index on the way.
      takes_turns_(collective.operation != Operation::kAllToAll),
      unit_bytes_(collective.unit_bytes()),
      data_bytes_(collective.data_bytes()),
      fewest_units_(divide_rounding_up(data_bytes_, unit_bytes_) / blocks_),
      spare_units_(divide_rounding_up(data_bytes_, unit_bytes_) % blocks_) {
  const std::uint64_t filled =
      filled_shares(fewest_units_) | (spare_units_ != 0 ? filled_shares(fewest_units_ + 1) : 0);
  if (!takes_turns_) {
    pattern_ = (filled >> strand & 1) != 0 ? ~std::uint64_t{0} : 0;
    return;
  }
  pattern_ = filled >> strand | filled << (strands_ - strand);
  for (unsigned known = strands_; known < kGroup; known *= 2) pattern_ |= pattern_ << known;
}

Extent Pieces::of(unsigned block) const {
  const ByteCount first = units_before(block);
  const ByteCount units = units_before(block + 1) - first;
  if (units == 0) return {};
  const unsigned share = takes_turns_ ? (strand_ + block) % strands_ : strand_;
  return extent_of(first + share_start(units, share, strands_),
                   first + share_start(units, share + 1, strands_));
}

std::uint64_t Pieces::may_hold_data(unsigned first) const {
  if (units_before(first) == units_before(std::min(first + kGroup, blocks_))) return 0;
  const unsigned phase = first % strands_;
  return pattern_ >> phase | pattern_ << (strands_ - phase);
}

// The last unit may be short.
Extent Pieces::extent_of(ByteCount first_unit, ByteCount end_unit) const {
  const ByteCount start = std::min(data_bytes_, first_unit * unit_bytes_);
  return {start, std::min(data_bytes_, end_unit * unit_bytes_) - start};
}

// A bit for each share of a block of so many units, if share_start() gives it any.
std::uint32_t Pieces::filled_shares(ByteCount units) const {
  if (units >= strands_) return (1U << strands_) - 1;
  std::uint32_t filled = 0;
  for (unsigned share = 0, due = 0; units != 0 && share < strands_; ++share) {
    due += units;
    if (due < strands_) continue;
    due -= strands_;
    filled |= 1U << share;
  }
  return filled;
}

}  // namespace flitcube
