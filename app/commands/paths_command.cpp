#include <fmt/format.h>

#include <utility>
#include "app/cli/invocation.h"
#include "app/cli/outcome.h"
#include "app/commands/commands.h"
#include "app/terminal/display.h"
#include "app/workloads/common_fields.h"
#include "app/workloads/move_fields.h"
#include "sw/base/text.h"

namespace flitcube {
namespace {

std::string paths_table(const Topology& topology, const MovePlan& plan) {
  const Geometry geometry = topology.geometry().value_or(Geometry{.levels = 0});
  const auto name = [&](NodeId node) {
    if (!plan.from.partition) return std::to_string(node);
    const NodeId per_level = NodeId{1} << geometry.address_bits();
    return to_string(geometry, {Subcube(node % per_level, 0), node / per_level});
  };
  std::vector<std::vector<std::string>> rows{
      {"node", "goes to", geometry.is_hypercube() ? "paths, by dimension" : "paths, by port"}};
  for (const NodeMove& move : plan.moves) {
    std::string paths;
    if (move.routes.empty()) rows.push_back({name(move.from), name(move.to), "stays"});
    for (std::size_t index = 0; index < move.routes.size(); ++index) {
      if (!paths.empty()) paths += ";";
      for (const Hop hop : move.routes[index]) {
        paths += fmt::format("{}{}", paths.empty() ? "" : " ", hop.port);
      }
      const RouteShare share = move.share(index);
      if (!move.shares.empty()) paths += fmt::format(" ({:.3g}%)", 100 * share.fraction);
      if (index + 1 < move.routes.size() && move.share(index + 1).round == share.round) continue;
      if (plan.rounds > 1) paths += fmt::format(" (round {})", share.round + 1);
      rows.push_back({name(move.from), name(move.to), std::exchange(paths, "")});
    }
  }
  return format_table(rows);
}

Outcome run_paths(const MoveArguments& arguments, Invocation& invocation) {
  const Topology& topology =
      invocation.topology_for_moves(cube_implied_by("--from", arguments.from));
  const MovePlan plan =
      arguments.plan(topology, invocation.config, place_of("--from", arguments.from, topology));
  Outcome outcome{.text = paths_table(topology, plan)};
  outcome.add(plan_summary(plan));
  add_moves(topology, plan, outcome);
  return outcome;
}

}  // namespace

Command paths_command() {
  return {.name = "paths",
          .summary = "List where each node of a job goes, and by which paths",
          .example = "--from 10x1 --to 0x00",
          .declare = with_options<MoveArguments, run_paths>};
}

}  // namespace flitcube
