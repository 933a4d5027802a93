#pragma once

#include <compare>
#include <optional>
#include <vector>

#include "sw/planner/schedule.h"

namespace flitcube {

// What a job keeps when it moves.
struct Shape {
  unsigned levels = 1;
  // The stars of its block.
  unsigned dimension = 0;

  NodeId size() const { return levels << dimension; }

  friend auto operator<=>(const Shape&, const Shape&) = default;
};

inline Shape shape_of(const Partition& partition) {
  return {partition.levels, partition.block.dimension()};
}

// Whether the stars are the lowest bits, as in every partition of a buddy allocator.
inline bool is_aligned(const Partition& partition) {
  return partition.block.stars() + 1 == partition.block.size();
}

// The block of 2^dimension addresses around `address`.
inline Subcube aligned_block(NodeId address, unsigned dimension) {
  return {address, (Dimensions{1} << dimension) - 1};
}

inline Partition aligned_partition(Shape shape, unsigned base_level, NodeId address) {
  return {aligned_block(address, shape.dimension), base_level, shape.levels};
}

// One bit a level.
using Levels = std::uint32_t;

inline Levels levels_from(unsigned base, unsigned count) {
  return ((Levels{1} << count) - 1) << base;
}

// A partition of `shape` can start on the levels below this one; 0 if there is no such partition.
unsigned base_levels(const Geometry& geometry, Shape shape);

// Every shape that a partition of the network can have: largest first, then fewest levels.
std::vector<Shape> shapes_of(const Geometry& geometry);

NodeId idle_nodes(const Geometry& geometry, const Layout& layout);

// On a hypercube, any subcube counts. Nothing if the machine is full.
std::optional<Partition> largest_free_partition(const Geometry& geometry, const Layout& layout);

// Its nodes; 0 if the machine is full.
NodeId largest_free(const Geometry& geometry, const Layout& layout);

}  // namespace flitcube
