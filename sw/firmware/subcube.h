#pragma once

#include <bit>
#include <cstdint>

#include "sw/base/types.h"

namespace flitcube {

// A set of dimensions, one bit each.
using Dimensions = std::uint32_t;

// The nodes that agree with `base` outside the dimensions `stars`.
class Subcube {
 public:
  constexpr Subcube() = default;
  constexpr Subcube(NodeId base, Dimensions stars) : base_(base & ~stars), stars_(stars) {}

  constexpr NodeId base() const { return base_; }
  constexpr Dimensions stars() const { return stars_; }
  constexpr unsigned dimension() const { return std::popcount(stars_); }
  constexpr NodeId size() const { return NodeId{1} << dimension(); }
  constexpr bool contains(NodeId node) const { return (node & ~stars_) == base_; }
  constexpr bool overlaps(Subcube other) const {
    return ((base_ ^ other.base_) & ~stars_ & ~other.stars_) == 0;
  }

  // The nodes in rising order, for `rank` from 0 to size() - 1.
  constexpr NodeId node(NodeId rank) const {
    NodeId result = base_;
    for (Dimensions left = stars_; left != 0; left &= left - 1, rank >>= 1) {
      if ((rank & 1) != 0) result |= left & -left;
    }
    return result;
  }

  friend constexpr bool operator==(Subcube, Subcube) = default;

 private:
  NodeId base_ = 0;
  Dimensions stars_ = 0;
};

}  // namespace flitcube
