#pragma once

#include <vector>

#include "sw/planner/move_plan.h"
#include "sw/topology/measures/healthy_distances.h"

namespace flitcube {

// Plans a move on a BH with no failed link for one node of each level of the job, such that the
// level's other nodes can follow the same way. So its work hardly grows with the job.
//
// Returns `plan.moves`, all of which must move, with rounds and channel-disjoint routes: up to
// `most_paths` each, and often as many as the flow bound allows. Returns nothing if it needs more
// rounds than the bound does.
std::vector<NodeMove> symmetric_paths(const Geometry& geometry, const HealthyDistances& distances,
                                      const MovePlan& plan, unsigned most_paths);

}  // namespace flitcube
