#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "sw/base/random.h"
#include "sw/compaction/targets.h"

namespace flitcube {

// Jobs named "0", "1", ... at `partitions`.
inline Layout layout_at(const Geometry& geometry, const std::vector<std::string>& partitions,
                        ByteCount bytes = 1024) {
  Layout layout;
  for (const std::string& text : partitions) {
    layout.push_back({std::to_string(layout.size()), parse_partition(geometry, text), bytes});
  }
  return layout;
}

// Throws `darts` partitions of up to `max_size` nodes at the machine; those that land on idle nodes
// become jobs.
inline Layout random_layout(const Geometry& geometry, Random& random, unsigned darts,
                            NodeId max_size, Subcubes subcubes, ByteCount bytes = 1024) {
  std::vector<Shape> shapes = shapes_of(geometry);
  std::erase_if(shapes, [&](Shape shape) { return shape.size() > max_size; });
  std::vector<bool> busy(geometry.node_count());
  Layout layout;
  for (; darts > 0; --darts) {
    const Shape shape = shapes[random.below(shapes.size())];
    const auto address = static_cast<NodeId>(random.below(NodeId{1} << geometry.address_bits()));
    Partition place = aligned_partition(shape, random.below(base_levels(geometry, shape)), address);
    if (subcubes == Subcubes::kAny && geometry.is_hypercube()) {
      Dimensions stars = 0;
      while (Subcube(0, stars).dimension() < shape.dimension) {
        stars |= Dimensions{1} << random.below(geometry.address_bits());
      }
      place.block = Subcube(address, stars);
    }
    const std::vector<NodeId> nodes = nodes_of(geometry, place);
    if (std::ranges::any_of(nodes, [&](NodeId node) { return busy[node]; })) continue;
    for (const NodeId node : nodes) busy[node] = true;
    layout.push_back({std::to_string(layout.size()), place, bytes});
  }
  return layout;
}

}  // namespace flitcube
