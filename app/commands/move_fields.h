#pragma once

#include <string>

#include "app/cli/invocation.h"
#include "app/cli/options.h"
#include "app/commands/common_options.h"
#include "app/io/json.h"
#include "sw/planner/move_plan.h"

// What `paths` and `migrate` share.
namespace flitcube {

struct MoveArguments {
  std::string from;
  std::string to;
  Strategy strategy = Strategy::kMultipath;
  ByteCount bytes = kDefaultImageBytes;

  void declare(Options& options);
};

// `cube:N` for a subcube of N bits; empty for a partition with levels.
std::string cube_implied_by(const std::string& option, const std::string& text);

// Subcubes imply their cube.
const Topology& topology_of_move(const MoveArguments& move, Invocation& invocation);
Partition place_of(const std::string& option, const std::string& text, const Topology& topology);
MovePlan plan_of(const MoveArguments& move, const Topology& topology, const Config& config);

// `nodes_moved`, `paths`, `paths_per_node`, `bound` and `rounds`.
Json plan_summary(const MovePlan& plan);
// A list of `{from, to, paths}`, without the nodes that stay.
Json moves_json(const Topology& topology, const MovePlan& plan);

}  // namespace flitcube
