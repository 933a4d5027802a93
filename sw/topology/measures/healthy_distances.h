#pragma once

#include <cstdint>
#include <vector>

#include "sw/topology/channel_table.h"

namespace flitcube {

// Distances in a hypercube or BH with no failed link. Flipping the same address bits of every node
// keeps all links, so one search a level gives all pairs.
class HealthyDistances {
 public:
  explicit HealthyDistances(const Geometry& geometry);

  unsigned between(NodeId one, NodeId other) const {
    return distances_[(other >> address_bits_) * wiring_.node_count() + (one ^ address_of(other))];
  }
  NodeId address_of(NodeId node) const { return node & ((NodeId{1} << address_bits_) - 1); }
  const ChannelTable& wiring() const { return wiring_; }

 private:
  unsigned address_bits_;
  ChannelTable wiring_;
  std::vector<std::uint8_t> distances_;
};

}  // namespace flitcube
