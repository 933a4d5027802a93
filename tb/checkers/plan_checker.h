#pragma once

#include <string>

#include "sw/planner/move_plan.h"

// Checks a plan against the wiring alone. Each returns the fault, or an empty string.
namespace flitcube {

// The job's nodes fill its target, and those that were neighbours still are.
std::string check_mapping(const Topology& topology, const MovePlan& plan);

// No two routes of a round share a channel. A simulation shows sharing only if two packets meet.
std::string check_disjoint(const Topology& topology, const MovePlan& plan);

}  // namespace flitcube
