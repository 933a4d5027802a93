#include "sw/firmware/cube_move.h"

#include <bit>

namespace flitcube {

CubeMove::CubeMove(unsigned dimensions, Subcube from, Subcube to) : from_(from), to_(to) {
  const Dimensions fixed = ((Dimensions{1} << dimensions) - 1) & ~from.stars() & ~to.stars();
  opposite_ = fixed & (from.base() ^ to.base());
  outside_ = fixed & ~opposite_;
  for (Dimensions closes = closing(), opens = opening(); closes != 0 && opens != 0;
       closes &= closes - 1, opens &= opens - 1) {
    const auto closed = static_cast<Port>(std::countr_zero(closes));
    const auto opened = static_cast<Port>(std::countr_zero(opens));
    partners_[closed] = opened;
    partners_[opened] = closed;
  }
}

bool CubeMove::half_overlaps() const { return opposite_ == 0 && std::has_single_bit(closing()); }

NodeId CubeMove::target_of(NodeId node) const {
  if (half_overlaps()) return to_.contains(node) ? node : node ^ closing() ^ opening();
  Dimensions flips = opposite_;
  for (Dimensions left = closing(); left != 0; left &= left - 1) {
    const auto closed = static_cast<Port>(std::countr_zero(left));
    const bool disagrees = ((node ^ to_.base()) >> closed & 1) != 0;
    flips |= Dimensions{1} << (disagrees ? closed : partner(closed));
  }
  return node ^ flips;
}

}  // namespace flitcube
