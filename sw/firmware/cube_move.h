#pragma once

#include <array>

#include "sw/base/types.h"
#include "sw/firmware/subcube.h"

namespace flitcube {

// A job's move from one subcube to another of the same dimension, with the dimensions sorted as in
// Tzeng and Chen, "Fast Compaction in Hypercubes", section 2.
class CubeMove {
 public:
  CubeMove() = default;
  CubeMove(unsigned dimensions, Subcube from, Subcube to);

  Subcube from() const { return from_; }
  Subcube to() const { return to_; }

  // Both have a bit, and the bits differ.
  Dimensions opposite() const { return opposite_; }
  // A star that becomes a bit, and a bit that becomes a star.
  Dimensions closing() const { return from_.stars() & ~to_.stars(); }
  Dimensions opening() const { return to_.stars() & ~from_.stars(); }
  // Both have the same bit.
  Dimensions outside() const { return outside_; }

  // Closing and opening dimensions pair up in rising order.
  Port partner(Port dimension) const { return partners_[dimension]; }

  // The two share half their nodes, and that half stays put (section 3.1).
  bool half_overlaps() const;

  // Where a node of `from` goes. Neighbours stay neighbours (Chen and Lai; section 2.3). It flips
  // every opposite dimension, and one of each pair: the closing one if its bit there disagrees with
  // `to`, and otherwise the opening one.
  NodeId target_of(NodeId node) const;

 private:
  Subcube from_;
  Subcube to_;
  Dimensions opposite_ = 0;
  Dimensions outside_ = 0;
  std::array<Port, kMaxDimensions> partners_{};
};

}  // namespace flitcube
