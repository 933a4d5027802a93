#pragma once

#include <string_view>

#include "sw/planner/move_plan.h"

namespace flitcube {

// A move keeps to the first virtual channel, and other jobs' traffic out of its way in the upper
// ones. Throws InputError if the policy `routing` needs the lower ones too, and its packets could
// deadlock there with those of `plan`.
void require_safe_beside_move(const Topology& topology, const MovePlan& plan,
                              std::string_view routing);

}  // namespace flitcube
