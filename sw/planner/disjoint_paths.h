#pragma once

#include <vector>

#include "sw/planner/congestion_planner.h"
#include "sw/planner/move_plan.h"

namespace flitcube {

double flow_bound_of(const ChannelTable& wiring, const std::vector<NodeMove*>& movers);

// Gives each mover a round, and as many channel-disjoint routes as it finds for all movers of that
// round, up to `most_paths`. The rounds and routes that they have are tried first. Returns the
// number of rounds.
unsigned plan_disjoint_paths(const CongestionPlanner& planner, const std::vector<NodeMove*>& movers,
                             double bound, unsigned most_paths);

}  // namespace flitcube
