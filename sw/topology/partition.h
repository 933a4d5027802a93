#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sw/base/types.h"
#include "sw/firmware/subcube.h"

namespace flitcube {

// BH(levels, digits, 2^digit_bits). The n-cube is {1, n, 1}.
struct Geometry {
  unsigned levels = 1;
  unsigned digits = 0;
  unsigned digit_bits = 1;

  unsigned address_bits() const { return digits * digit_bits; }
  NodeId node_count() const { return levels << address_bits(); }
  bool is_hypercube() const { return levels == 1; }

  friend bool operator==(const Geometry&, const Geometry&) = default;
};

// The nodes that one job holds: the same block of addresses on consecutive levels. On a hypercube
// the block is any subcube.
struct Partition {
  Subcube block;
  unsigned base_level = 0;
  unsigned levels = 1;

  NodeId size() const { return levels * block.size(); }
  bool has_shape_of(const Partition& other) const {
    return levels == other.levels && block.size() == other.block.size();
  }

  friend bool operator==(const Partition&, const Partition&) = default;
};

// Reads `10*1` or `0-1:0**`. Throws InputError with the rule that the text breaks.
Partition parse_partition(const Geometry& geometry, std::string_view text);
std::string to_string(const Geometry& geometry, const Partition& partition);
bool is_valid(const Geometry& geometry, const Partition& partition);

// In rising order.
std::vector<NodeId> nodes_of(const Geometry& geometry, const Partition& partition);

// nodes_of(), without the list.
template <typename Visit>
void for_each_node(const Geometry& geometry, const Partition& partition, Visit&& visit) {
  const Dimensions stars = partition.block.stars();
  for (unsigned level = 0; level < partition.levels; ++level) {
    const NodeId first =
        (partition.base_level + level) << geometry.address_bits() | partition.block.base();
    NodeId offset = 0;
    do {
      visit(first | offset);
      offset = (offset - stars) & stars;
    } while (offset != 0);
  }
}

// Where each of nodes_of(from) goes, so that neighbours stay neighbours. Throws InputError if the
// shapes differ.
std::vector<NodeId> targets_of(const Geometry& geometry, const Partition& from,
                               const Partition& to);

// Every valid partition of the network.
std::vector<Partition> all_partitions(const Geometry& geometry);

}  // namespace flitcube
