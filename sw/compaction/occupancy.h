#pragma once

#include <cstdint>
#include <vector>

#include "sw/planner/schedule.h"

namespace flitcube {

// An index into a layout.
using JobIndex = std::uint32_t;
inline constexpr JobIndex kNoJob = ~JobIndex{0};

// For each node, its job or kNoJob.
inline std::vector<JobIndex> owners_of(const Geometry& geometry, const Layout& layout) {
  std::vector<JobIndex> owners(geometry.node_count(), kNoJob);
  for (JobIndex job = 0; job < layout.size(); ++job) {
    for_each_node(geometry, layout[job].partition, [&](NodeId node) { owners[node] = job; });
  }
  return owners;
}

}  // namespace flitcube
