#include <fmt/core.h>

#include <optional>

#include "app/commands/commands.h"
#include "app/commands/common_fields.h"
#include "app/commands/move_fields.h"
#include "app/commands/traffic_output.h"
#include "app/commands/traffic_values.h"
#include "sw/base/files.h"
#include "sw/base/input_error.h"
#include "sw/base/text.h"
#include "tb/migration/migration.h"
#include "tb/traffic/background.h"

namespace flitcube {
namespace {

void refuse_clashing_move_options(const Invocation& invocation) {
  if (invocation.has("--output") && !invocation.has("--image")) {
    throw InputError("--output reads back the file given by --image, which is missing");
  }
  if (invocation.has("--image") && invocation.has("--bytes")) {
    throw InputError("--image sets the size of the images, so --bytes cannot");
  }
  for (const std::string option : {"--strategy", "--vcd"}) {
    if (invocation.has("--compare") && invocation.has(option)) {
      throw InputError("--compare runs every strategy, so it does not go with " + option);
    }
  }
}

Migration migration_from(const Invocation& invocation, const MovePlan& plan,
                         const std::optional<std::string>& file) {
  if (!file) return migration_of(plan, bytes_of(invocation));
  const std::size_t bytes = divide_rounding_up<std::size_t>(file->size(), plan.from.size());
  if (bytes > kMaxImageBytes) throw InputError("--image gives a node more than 1 GiB");
  Migration migration = migration_of(plan, static_cast<ByteCount>(bytes));
  migration.content = {reinterpret_cast<const std::uint8_t*>(file->data()), file->size()};
  return migration;
}

// Fills `costs` if there is background traffic.
MigrationResult migrate_as_asked(const Invocation& invocation, Fabric& fabric, Migration migration,
                                 Json& costs) {
  if (!invocation.has("--background")) return migrate(fabric, migration);
  LoadedMigration loaded = migrate_under_load(
      fabric, std::move(migration),
      parse_background(invocation.text("--background"), fabric.topology(), fabric.config()));
  costs = background_json(loaded);
  return std::move(loaded.migration);
}

// Its text names only what failed.
Outcome migrate_by(Strategy strategy, Invocation& invocation,
                   const std::optional<std::string>& file, std::string& read_back) {
  const MovePlan plan = plan_of(invocation, strategy);
  const Topology& topology = topology_of_move(invocation);
  Fabric fabric(topology, invocation.config, invocation.fabric);
  Json costs;
  const MigrationResult result =
      migrate_as_asked(invocation, fabric, migration_from(invocation, plan, file), costs);
  read_back.assign(result.content.begin(), result.content.end());

  Outcome outcome{plan_summary(plan)};
  add_phases(outcome, invocation.config, 0, result.cycles);
  outcome.fields["bytes_verified"] = result.bytes_verified;
  outcome.fields["bytes_copied"] = result.bytes_copied;
  if (!costs.is_null()) outcome.fields["background"] = std::move(costs);
  add_verdict(outcome, result.verdict);
  if (invocation.wants_report()) outcome.detail["moves"] = moves_json(topology, plan);
  outcome.trace = fabric.trace();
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
  const Json& phases = runs[0]["phases"];
  if (phases["migrate"] == runs[0]["cycles"]) return format_table(rows);
  return format_table(rows) + fmt::format("Of the cycles, {} suspend the job and {} resume it.\n",
                                          with_commas(phases["suspend"]),
                                          with_commas(phases["resume"]));
}

Outcome run_migrate(Invocation& invocation) {
  refuse_clashing_move_options(invocation);
  std::optional<std::string> file;
  if (invocation.has("--image")) file = read_file(invocation.text("--image"), kMaxTotalImageBytes);

  std::string read_back;
  Outcome outcome = migrate_by(strategy_of(invocation), invocation, file, read_back);
  Json runs = Json::array({outcome.fields});
  if (invocation.has("--compare")) {
    invocation.fabric.trace = false;
    for (const Strategy strategy : {Strategy::kSingle, Strategy::kEcube, Strategy::kStepwise}) {
      const Outcome other = migrate_by(strategy, invocation, file, read_back);
      runs.push_back(other.fields);
      if (!other.ok) outcome.text += to_string(strategy) + " " + other.text;
      outcome.ok = outcome.ok && other.ok;
    }
    outcome.fields["ok"] = outcome.ok;
    outcome.fields["strategies"] = runs;
  }
  outcome.text = strategies_table(runs) + background_table(runs) + outcome.text;
  if (outcome.ok && invocation.has("--output")) write_file(invocation.text("--output"), read_back);
  return outcome;
}

}  // namespace

Command migrate_command() {
  std::vector<Option> options = move_options();
  options.insert(options.end(),
                 {bytes_option(),
                  {"--compare", "Run all four strategies, side by side", Option::Kind::kFlag},
                  {"--background", "PATTERN:RATE of other jobs' traffic, such as uniform:0.2"},
                  {"--image", "A file to spread over the job's nodes, in place of a pattern"},
                  {"--output", "Where to write that file, as read back from the nodes' new places",
                   Option::Kind::kOutputFile}});
  return {.name = "migrate",
          .summary = "Move one job through the fabric, and check every byte",
          .example = "--from 0000xx --to 0xx100 --compare",
          .options = options,
          .run = run_migrate,
          .simulates = true,
          .has_html = true,
          .has_perfetto = true};
}

}  // namespace flitcube
