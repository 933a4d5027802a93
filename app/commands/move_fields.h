#pragma once

#include <vector>

#include "app/cli/command.h"
#include "sw/planner/move_plan.h"

// What `paths` and `migrate` share.
namespace flitcube {

// --from, --to and --strategy.
std::vector<Option> move_options();

// Subcubes imply their cube.
const Topology& topology_of_move(Invocation& invocation);
MovePlan plan_of(Invocation& invocation, Strategy strategy);

// `nodes_moved`, `paths`, `paths_per_node`, `bound` and `rounds`.
Json plan_summary(const MovePlan& plan);
// A list of `{from, to, paths}`, without the nodes that stay.
Json moves_json(const Topology& topology, const MovePlan& plan);

}  // namespace flitcube
