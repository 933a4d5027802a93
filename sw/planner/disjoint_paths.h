#pragma once

#include <vector>

#include "sw/planner/congestion_planner.h"
#include "sw/planner/move_plan.h"

namespace flitcube {

std::vector<Edge> pairs_of(const std::vector<NodeMove*>& movers);

// Whether one search for each mover, over so many states, could take more than some seconds.
bool is_too_large_to_search(std::size_t movers, std::size_t states);

// Gives each mover a round, and as many channel-disjoint routes as it finds for all movers of that
// round, up to `most_paths`. The rounds and routes that they have are tried first. Returns the
// number of rounds.
unsigned plan_disjoint_paths(const CongestionPlanner& planner, const std::vector<NodeMove*>& movers,
                             double bound, unsigned most_paths, WorkPhase& phase);

}  // namespace flitcube
