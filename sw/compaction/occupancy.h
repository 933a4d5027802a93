#pragma once

#include <cstdint>
#include <vector>

#include "sw/planner/schedule.h"

namespace flitcube {

// An index into a layout.
using JobIndex = std::uint32_t;
inline constexpr JobIndex kNoJob = ~JobIndex{0};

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

// For each node, its job or kNoJob.
inline std::vector<JobIndex> owners_of(const Geometry& geometry, const Layout& layout) {
  std::vector<JobIndex> owners(geometry.node_count(), kNoJob);
  for (JobIndex job = 0; job < layout.size(); ++job) {
    for_each_node(geometry, layout[job].partition, [&](NodeId node) { owners[node] = job; });
  }
  return owners;
}

}  // namespace flitcube
