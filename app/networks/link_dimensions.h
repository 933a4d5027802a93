#pragma once

#include <vector>

#include "sw/topology/topology.h"

namespace flitcube {

// The dimension that each link of a healthy network runs in, numbered from 0. The links between
// the levels of a BH are one more dimension, after those of a level. A graph has the dimensions
// that find_dimensions() sees in it.
class LinkDimensions {
 public:
  explicit LinkDimensions(const Topology& topology);

  unsigned count() const { return count_; }
  unsigned of(Channel channel) const { return dimensions_[channel.node * ports_ + channel.port]; }

 private:
  unsigned ports_;
  unsigned count_ = 0;
  std::vector<unsigned> dimensions_;
};

}  // namespace flitcube
