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

inline Partition aligned_partition(Shape shape, unsigned base_level, NodeId address) {
  return {Subcube(address, (Dimensions{1} << shape.dimension) - 1), base_level, shape.levels};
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
