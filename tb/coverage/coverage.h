#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "models/config/config.h"
#include "models/fabric/observations.h"
#include "sw/firmware/cube_move.h"
#include "sw/topology/topology.h"

namespace flitcube {

// How often each bin was hit, 0 included. A bin is named `group.rest`, as in `path.outside`.
using Coverage = std::map<std::string, std::uint64_t>;

// What was seen of one run.
struct ObservedRun {
  const Topology& topology;
  const Config& config;
  const Trace& trace;
  Counters counters;
  bool deadlocked = false;
  // Of jobs on a hypercube.
  std::vector<CubeMove> moves;
};

// The bins come from the counters, and from the trace, which holds only the first and last flit of
// each packet on each link. A contest between two heads counts only where that proves it, so the
// arbiter's bins are lower bounds.
Coverage coverage_of(const ObservedRun& run);

}  // namespace flitcube
