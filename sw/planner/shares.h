#pragma once

#include "sw/planner/move_plan.h"

// No route of these plans may be longer than `timing.max_hops`.
namespace flitcube {

// Gives the routes of `plan` the shares with which all of a node's take equally long, and drops
// those that would arrive too late to be of use.
void share_by_time(MovePlan& plan, const SendTiming& timing, ByteCount bytes);

// The sum of its rounds, by the timing contract.
Cycle planned_cycles(const MovePlan& plan, const SendTiming& timing, ByteCount bytes);

}  // namespace flitcube
