#include "app/commands/move_fields.h"

#include "app/commands/common_fields.h"
#include "app/commands/common_options.h"
#include "sw/base/input_error.h"
#include "sw/base/text.h"
#include "tb/migration/timing_of.h"

namespace flitcube {

void MoveArguments::declare(Options& options) {
  options
      .add("--from", from, any_text("PLACE"),
           "The job's subcube, such as 10x1, or its BH partition, such as 0-1:0xx")
      .required();
  options.add("--to", to, any_text("PLACE"), "Where it goes; of the same shape").required();
  add_strategy_option(options, strategy);
  add_bytes_option(options, bytes);
}

std::string cube_implied_by(const std::string& option, const std::string& text) {
  const std::string_view place = trimmed(text);
  if (place.empty()) throw InputError(option + " is empty; give a subcube, such as 10x1");
  return place.find(':') != std::string_view::npos ? "" : "cube:" + std::to_string(place.size());
}

const Topology& topology_of_move(const MoveArguments& move, Invocation& invocation) {
  return invocation.topology_for_moves(cube_implied_by("--from", move.from));
}

Partition place_of(const std::string& option, const std::string& text, const Topology& topology) {
  const Geometry geometry = geometry_of(topology);
  try {
    return parse_partition(geometry, text);
  } catch (const InputError& cause) {
    throw InputError(option + ": " + cause.what());
  }
}

MovePlan plan_of(const MoveArguments& move, const Topology& topology, const Config& config) {
  const Partition from = place_of("--from", move.from, topology);
  return plan_move(topology, from, place_of("--to", move.to, topology), move.strategy,
                   timing_of(topology, config), move.bytes);
}

Json plan_summary(const MovePlan& plan) {
  std::uint64_t nodes = 0;
  std::uint64_t paths = 0;
  for (const NodeMove& move : plan.moves) {
    nodes += move.from != move.to ? 1 : 0;
    paths += move.routes.size();
  }
  return {{"strategy", to_string(plan.strategy)},  {"nodes_moved", nodes}, {"paths", paths},
          {"paths_per_node", plan.paths_per_node}, {"bound", plan.bound},  {"rounds", plan.rounds}};
}

Json moves_json(const Topology& topology, const MovePlan& plan) {
  Json moves = Json::array();
  for (const NodeMove& move : plan.moves) {
    if (move.from == move.to) continue;
    Json paths = Json::array();
    for (const Route& route : move.routes) paths.push_back(topology.nodes_on(move.from, route));
    moves.push_back(
        {{"from", move.from}, {"to", move.to}, {"paths", std::move(paths)}, {"round", move.round}});
    for (const RouteShare share : move.shares) {
      moves.back()["shares"].push_back(share.fraction);
      moves.back()["rounds"].push_back(share.round);
    }
  }
  return moves;
}

}  // namespace flitcube
