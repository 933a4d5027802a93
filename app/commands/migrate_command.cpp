#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "app/cli/invocation.h"
#include "app/cli/outcome.h"
#include "app/commands/commands.h"
#include "app/commands/common_fields.h"
#include "app/commands/common_options.h"
#include "app/commands/energy_output.h"
#include "app/commands/move_fields.h"
#include "app/commands/traffic_output.h"
#include "app/commands/traffic_values.h"
#include "app/commands/transport_options.h"
#include "app/io/display.h"
#include "app/io/program_context.h"
#include "sw/base/files.h"
#include "sw/base/text.h"
#include "tb/base/reference_fabric.h"
#include "tb/migration/migration.h"
#include "tb/migration/replan.h"
#include "tb/migration/timing_of.h"
#include "tb/traffic/background.h"
#include "tb/traffic/background_routing.h"

namespace flitcube {
namespace {

struct MigrateArguments {
  MoveArguments move;
  Transport transport;
  bool compare = false;
  std::optional<std::string> background;
  std::string routing{kDefaultRouting};
  std::optional<std::string> image;
  std::optional<std::string> output;

  void declare(Options& options) {
    move.declare(options);
    add_transport_options(options, transport);
    options.flag("--compare", compare, "Run every strategy, side by side")
        .excludes({"--strategy", "--vcd"},
                  "--compare runs every strategy, so it does not go with {}");
    options.add("--background", background, any_text("PATTERN:RATE"),
                "Other jobs' traffic, such as uniform:0.2");
    add_routing_option(options, routing, "How that traffic is routed")
        .needs("--background", "--routing is for the traffic of --background, which is missing");
    options
        .add("--image", image, input_file(),
             "A file to spread over the job's nodes, in place of a pattern")
        .excludes({"--bytes"}, "--image sets the size of the images, so {} cannot");
    options
        .add("--output", output, output_file(),
             "Where to write that file, as read back from the nodes' new places")
        .needs("--image", "--output reads back the file given by --image, which is missing");
  }
};

Migration migration_from(const MovePlan& plan, ByteCount bytes,
                         const std::optional<std::string>& file) {
  Migration migration = migration_of(plan, bytes);
  if (file) migration.content = {reinterpret_cast<const std::uint8_t*>(file->data()), file->size()};
  return migration;
}

// Fills `costs` if there is background traffic.
MigrationResult migrate_as_asked(const MigrateArguments& arguments, Fabric& fabric,
                                 Migration migration, Json& costs) {
  if (!arguments.background) {
    if (migration.transport.uses_frames()) replan(fabric, migration);
    return migrate(fabric, migration);
  }
  TrafficSpec background =
      parse_background(*arguments.background, fabric.topology(), fabric.config());
  background.routing = arguments.routing;
  LoadedMigration loaded = migrate_under_load(fabric, std::move(migration), std::move(background));
  costs = background_json(loaded);
  return std::move(loaded.migration);
}

Cycle cycles_if_nothing_fails(const Fabric& fabric, Migration migration, bool is_reliable) {
  migration.transport.reliable = is_reliable;
  if (migration.transport.uses_frames()) replan(fabric, migration);
  return migrate(*reference_fabric(fabric), migration).cycles;
}

// Its text names only what failed, and what reliability costs.
Outcome migrate_by(Strategy strategy, const MigrateArguments& arguments, Invocation& invocation,
                   const std::optional<std::string>& file, std::string& read_back) {
  const Topology& topology = topology_of_move(arguments.move, invocation);
  MoveArguments move = arguments.move;
  move.strategy = strategy;
  if (file) {
    const std::size_t nodes = place_of("--from", move.from, topology).size();
    move.bytes = static_cast<ByteCount>(divide_rounding_up(file->size(), nodes));
  }
  const MovePlan plan = plan_of(move, topology, invocation.config);
  Migration migration = migration_from(plan, move.bytes, file);
  migration.transport = transport_for(arguments.transport, invocation);
  if (arguments.background && !migration.transport.uses_frames()) {
    require_safe_beside_move(topology, plan, arguments.routing);
  }
  const Cycle start = arguments.background ? TrafficSpec().warmup : 0;
  Fabric fabric(topology, invocation.config, options_for_move_at(start, invocation));
  Json costs;
  MigrationResult result = migrate_as_asked(arguments, fabric, migration, costs);
  audit_credits(fabric, result.verdict);
  read_back.assign(result.content.begin(), result.content.end());

  Outcome outcome{plan_summary(plan)};
  add_phases(outcome, invocation.config, 0, result.cycles);
  outcome.fields["bound_cycles"] =
      ChannelBound(topology, invocation.config).cycles_at_least(plan, move.bytes);
  outcome.fields["bytes_verified"] = result.bytes_verified;
  outcome.fields["bytes_copied"] = result.bytes_copied;
  add_transport(outcome, migration.transport, result.bytes_resent, result.detours);
  if (migration.transport.reliable) {
    outcome.text = add_reliable_cost(outcome, cycles_if_nothing_fails(fabric, migration, true),
                                     cycles_if_nothing_fails(fabric, migration, false));
  }
  if (!costs.is_null()) {
    Json others{{"job", "others"}, {"moved", false}, {"stood_still", 0}};
    for (const char* key : {"added_delay", "packets", "latency", "latency_alone"})
      others[key] = costs[key];
    const Json mover{{"job", "moved"},
                     {"moved", true},
                     {"stood_still", outcome.fields["cycles"]},
                     {"added_delay", 0}};
    costs["jobs"] = {mover, others};
    outcome.fields["background"] = std::move(costs);
  }
  add_verdict(outcome, result.verdict);
  if (invocation.shared().html) {
    outcome.detail = {{"moves", moves_json(topology, plan)},
                      {"bytes", move.bytes},
                      {"places",
                       {{{"partition", to_string(topology, plan.from)}},
                        {{"partition", to_string(topology, plan.to)}}}}};
  }
  outcome.moves_began = start;
  add_observations(outcome, fabric, arguments.background ? fabric.now() : result.cycles);
  add_energy(invocation, outcome);
  outcome.moves = {{plan.from.partition.value(), plan.to.partition.value()}};
  return outcome;
}

std::string strategies_table(const Json& runs) {
  std::vector<std::vector<std::string>> rows{{"strategy", "nodes moved", "paths a node", "cycles",
                                              "time", "blocked cycles", "bytes verified"}};
  for (const Json& run : runs) {
    rows.push_back({run["strategy"], with_commas(run["nodes_moved"]),
                    with_commas(run["paths_per_node"]), with_commas(run["cycles"]),
                    format_seconds(run["seconds"]), with_commas(run["blocked_cycles"]),
                    with_commas(run["bytes_verified"])});
  }
  add_energy_column(rows, runs);
  const Json& phases = runs[0]["phases"];
  if (phases["migrate"] == runs[0]["cycles"]) return format_table(rows);
  return format_table(rows) + fmt::format("Of the cycles, {} suspend the job and {} resume it.\n",
                                          with_commas(phases["suspend"]),
                                          with_commas(phases["resume"]));
}

Outcome run_migrate(const MigrateArguments& arguments, Invocation& invocation) {
  std::optional<std::string> file;
  if (arguments.image) {
    const Topology& topology = topology_of_move(arguments.move, invocation);
    const std::uint64_t nodes = place_of("--from", arguments.move.from, topology).size();
    file = read_file(*arguments.image, std::min(nodes * kMaxImageBytes, kMaxTotalImageBytes),
                     program_context());
  }

  std::string read_back;
  Outcome outcome = migrate_by(arguments.move.strategy, arguments, invocation, file, read_back);
  Json runs = Json::array({outcome.fields});
  if (arguments.compare) {
    invocation.stop_watching();
    for (const Named<Strategy>& row : kStrategies) {
      if (row.value == arguments.move.strategy) continue;
      add_rival(outcome, runs, row.name,
                migrate_by(row.value, arguments, invocation, file, read_back));
    }
    outcome.fields["strategies"] = runs;
  }
  if (arguments.background && invocation.config.router.vcs == 1 && outcome.fields["deadlock"]) {
    outcome.notices.emplace_back(
        "The move and the traffic share one virtual channel. With router.vcs=2, or with --pace, "
        "they cannot deadlock.");
  }
  if (invocation.topology().has_unequal_links()) {
    outcome.text =
        fmt::format("No plan whose sends share no channel migrates in fewer than {} cycles.\n",
                    with_commas(outcome.fields["bound_cycles"])) +
        outcome.text;
  }
  outcome.text = strategies_table(runs) + background_table(runs) + outcome.text;
  if (outcome.ok && arguments.output) write_file(*arguments.output, read_back);
  return outcome;
}

}  // namespace

Command migrate_command() {
  return {
      .name = "migrate",
      .summary = "Move one job through the fabric, and check every byte",
      .example = "--from 0000xx --to 0xx100 --compare",
      .declare = with_options<MigrateArguments, run_migrate>,
      .abilities = {
          .simulates = true, .has_html = true, .has_trace = true, .survives_link_deaths = true}};
}

}  // namespace flitcube
