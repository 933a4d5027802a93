#pragma once

#include <vector>

#include "sw/planner/move_plan.h"
#include "sw/topology/healthy_distances.h"

namespace flitcube {

// Gives each mover one route and its stops: in a step an image takes one hop or waits, and no node
// ever holds two. Throws InputError if it finds no such steps.
void plan_steps(const Topology& topology, const HealthyDistances& distances,
                const std::vector<NodeMove*>& movers);

}  // namespace flitcube
