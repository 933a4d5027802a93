#pragma once

#include <string_view>
#include <vector>

#include "sw/planner/distances.h"
#include "sw/planner/move_plan.h"

namespace flitcube {

// For a strategy that sends on own routes: the network with some that need no classes. Throws
// UnfitStrategy if it has none.
const Topology& without_classes(const Topology& topology, std::string_view strategy);

// Gives each mover one route and its stops: in a step an image goes on to the next endpoint or
// waits, and no node ever holds two. Throws UnfitStrategy if it finds no such steps.
void plan_steps(const Topology& topology, const Distances& hops,
                const std::vector<NodeMove*>& movers, WorkPhase& phase);

}  // namespace flitcube
