#include <fmt/format.h>

#include <algorithm>

#include "app/cli/invocation.h"
#include "app/cli/outcome.h"
#include "app/commands/commands.h"
#include "app/commands/common_fields.h"
#include "app/commands/common_options.h"
#include "app/commands/move_fields.h"
#include "app/commands/neighbour_fields.h"
#include "app/commands/transport_options.h"
#include "app/formats/layout_file.h"
#include "app/io/display.h"
#include "app/io/program_context.h"
#include "sw/base/text.h"
#include "tb/base/reference_fabric.h"
#include "tb/compaction/compaction.h"
#include "tb/migration/timing_of.h"

namespace flitcube {
namespace {

constexpr std::size_t kMovesShown = 12;

struct CompactArguments {
  std::string layout;
  ByteCount bytes = kDefaultImageBytes;
  CompactionOptions compaction;
  std::optional<Count> waiting_nodes;
  std::optional<std::string> background;

  void declare(Options& options) {
    options
        .add("--layout", layout, input_file(),
             "CSV with the columns job, partition and, optionally, bytes and traffic")
        .required();
    add_bytes_option(options, bytes);
    add_strategy_option(options, compaction.strategy);
    options.add("--schedule", compaction.scheduling, value_among(kSchedulings),
                "When each job moves");
    options.add("--for", waiting_nodes, count_up_to("the network's nodes"),
                "Move only what it takes to fit one job of this many nodes");
    options.add("--background", background, any_text("PATTERN:RATE"),
                "Each job's traffic among its own nodes, such as uniform:0.2");
    add_transport_options(options, compaction.transport);
  }
};

Json layout_json(const Geometry& geometry, const Layout& layout) {
  Json list = Json::array();
  for (const Job& job : layout) {
    list.push_back({{"job", job.name}, {"partition", to_string(geometry, job.partition)}});
  }
  return list;
}

Json job_moves_json(const Geometry& geometry, const Layout& layout, const Compaction& compaction) {
  Json list = Json::array();
  for (const JobSpan& move : compaction.moves) {
    list.push_back({{"job", layout[move.job].name},
                    {"from", to_string(geometry, layout[move.job].partition)},
                    {"to", to_string(geometry, compaction.targets[move.job])},
                    {"start", move.start},
                    {"end", move.end}});
  }
  return list;
}

std::string job_moves_text(const Geometry& geometry, const Layout& layout,
                           const Compaction& compaction) {
  if (compaction.moves.empty()) return "No job needs to move.\n";
  std::vector<std::vector<std::string>> rows{{"job", "nodes", "move", "start", "end"}};
  const std::size_t shown = std::min(compaction.moves.size(), kMovesShown);
  for (std::size_t index = 0; index < shown; ++index) {
    const JobSpan& move = compaction.moves[index];
    const Job& job = layout[move.job];
    rows.push_back({job.name, with_commas(job.partition.size()),
                    fmt::format("{} -> {}", to_string(geometry, job.partition),
                                to_string(geometry, compaction.targets[move.job])),
                    with_commas(move.start), with_commas(move.end)});
  }
  std::string text = format_table(rows);
  if (const std::size_t more = compaction.moves.size() - shown; more > 0) {
    text += fmt::format("and {} more; --json lists them all\n", with_commas(more));
  }
  return text;
}

std::string free_partition_text(const Geometry& geometry, const std::optional<Partition>& free) {
  if (!free) return "none";
  return fmt::format("{} node{} ({})", with_commas(free->size()), free->size() == 1 ? "" : "s",
                     to_string(geometry, *free));
}

// Adds the fields and the text, but for the verdict.
void describe_compaction(Outcome& outcome, const Fabric& fabric, const Layout& before,
                         const Compaction& compaction, Strategy strategy) {
  Config config = fabric.config();
  if (compaction.moves.empty()) config.node.suspend_cycles = config.node.resume_cycles = 0;
  const Geometry geometry = geometry_of(fabric.topology());
  const Layout after = moved_to(before, compaction.targets);
  const std::optional<Partition> free_before = largest_free_partition(geometry, before);
  const std::optional<Partition> free_after = largest_free_partition(geometry, after);
  const Cycle cycles =
      add_phases(outcome, config, config.compaction.plan_cycles, compaction.cycles);

  Json& fields = outcome.fields;
  fields["schedule"] = to_string(compaction.scheduling);
  fields["strategy"] = to_string(strategy);
  fields["bound_cycles"] = compaction.bound_cycles;
  fields["jobs_moved"] = compaction.moves.size();
  fields["bytes_verified"] = compaction.bytes_verified;
  fields["bytes_copied"] = compaction.bytes_copied;
  fields["largest_free_before"] = free_before ? free_before->size() : 0;
  fields["largest_free"] = free_after ? free_after->size() : 0;
  fields["layout_before"] = layout_json(geometry, before);
  fields["layout"] = layout_json(geometry, after);
  fields["moves"] = job_moves_json(geometry, before, compaction);

  const auto line = [&](std::string_view label, const std::string& value) {
    outcome.text += fmt::format("{:<16}{}\n", label, value);
  };
  outcome.text =
      fmt::format("{}: {} of {} nodes are idle.\n\n{}\n", fabric.topology().name(),
                  with_commas(idle_nodes(geometry, before)), with_commas(geometry.node_count()),
                  job_moves_text(geometry, before, compaction));
  line("largest free", fmt::format("{} -> {}", free_partition_text(geometry, free_before),
                                   free_partition_text(geometry, free_after)));
  line("jobs moved", fmt::format("{} of {} ({}, {})", with_commas(compaction.moves.size()),
                                 with_commas(before.size()), to_string(compaction.scheduling),
                                 to_string(strategy)));
  line("cycles",
       fmt::format("{} ({}); the cut bound is {}", with_commas(cycles),
                   format_seconds(config.seconds(cycles)), with_commas(compaction.bound_cycles)));
  line("blocked cycles", with_commas(compaction.verdict.counters.blocked_cycles));
  line("bytes verified", with_commas(compaction.bytes_verified));
  if (compaction.verdict.ok() && !compaction.moves.empty()) {
    outcome.text += compaction.verdict.counters.blocked_cycles == 0
                        ? "\nNothing blocked, and every byte arrived.\n"
                        : "\nEvery byte arrived.\n";
  }
}

Room room_for_waiting_job(const Geometry& geometry, const Layout& layout, NodeId nodes) {
  const WorkPhase phase(program_context(), "making room");
  if (auto room = make_room(geometry, layout, nodes, Subcubes::kAny)) return *room;
  const NodeId most = largest_free(geometry, moved_to(layout, frugal_targets(geometry, layout)));
  throw InputError(fmt::format(
      "--for {}: no room for the job; {} nodes are idle, and compaction frees a partition of {}",
      nodes, idle_nodes(geometry, layout), most));
}

// The place that was freed and, since whole images then stop at other jobs' nodes, the paths of a
// stepwise move.
Json compaction_detail(const Fabric& fabric, const Layout& layout, const Compaction& compaction,
                       Strategy strategy, const std::optional<Room>& room) {
  const Topology& topology = fabric.topology();
  const Geometry geometry = geometry_of(topology);
  const std::optional<Partition> freed =
      room ? room->freed : largest_free_partition(geometry, moved_to(layout, compaction.targets));
  Json detail{{"places", Json::array()}, {"is_for_waiting_job", room.has_value()}};
  if (freed) detail["places"].push_back({{"partition", to_string(geometry, *freed)}});
  if (strategy != Strategy::kStepwise) return detail;
  for (const JobSpan& move : compaction.moves) {
    const Job& job = layout[move.job];
    detail["plans"].push_back(
        moves_json(topology, plan_move(topology, job.partition, compaction.targets[move.job],
                                       strategy, timing_of(topology, fabric.config()), job.bytes)));
  }
  return detail;
}

Outcome run_compact(const CompactArguments& arguments, Invocation& invocation) {
  const LayoutFile file{LineReader(arguments.layout)};
  if (!file.has_jobs() && !invocation.shared().topology) {
    throw InputError(arguments.layout + " lists no jobs, so there is nothing to compact");
  }
  const Topology& topology = invocation.topology_for_moves(file.implied_topology());
  const Geometry geometry = geometry_of(topology);
  const Layout layout = file.layout(geometry, arguments.bytes);
  std::optional<Room> room;
  if (arguments.waiting_nodes) {
    room = room_for_waiting_job(geometry, layout,
                                arguments.waiting_nodes->up_to(geometry.node_count()));
  }

  CompactionOptions options = arguments.compaction;
  options.transport = transport_for(options.transport, invocation);
  std::optional<JobLoad> load;
  if (arguments.background) load = parse_job_load(*arguments.background, "--background");
  options.loads = file.loads(layout, load);
  const bool is_busy = !options.loads.empty();
  const auto run = [&](Fabric& fabric, const CompactionOptions& how) {
    return room ? move_jobs(fabric, layout, room->targets, how) : compact(fabric, layout, how);
  };

  const Cycle start = is_busy ? kJobWarmup : 0;
  Fabric fabric(topology, invocation.config, options_for_move_at(start, invocation));
  Compaction compaction = run(fabric, options);
  audit_credits(fabric, compaction.verdict);
  Outcome outcome;
  describe_compaction(outcome, fabric, layout, compaction, options.strategy);
  add_transport(outcome, options.transport, compaction.bytes_resent, compaction.detours);
  if (options.transport.reliable) {
    const auto cycles = [&](bool is_reliable) {
      const Transport transport{options.transport.pace, is_reliable};
      return run(*reference_fabric(fabric), {options.scheduling, options.strategy, transport})
          .cycles;
    };
    outcome.text += add_reliable_cost(outcome, cycles(true), cycles(false));
  }
  if (is_busy) {
    outcome.fields["background"] = neighbours_json(fabric.config(), layout, compaction);
    outcome.text += neighbours_text(outcome.fields["background"]);
  }
  add_verdict(outcome, compaction.verdict);
  if (compaction.scheduling == Scheduling::kConcurrent && !keeps_timetables(fabric) && !is_busy &&
      compaction.verdict.counters.blocked_cycles > 0) {
    outcome.notices.emplace_back(
        "The moves were planned for stock routers and targets that never stall, so some overran "
        "their time and blocked others.");
  }
  add_observations(outcome, fabric, is_busy ? fabric.now() : compaction.cycles);
  outcome.moves_began = start;
  if (invocation.shared().html) {
    outcome.detail = compaction_detail(fabric, layout, compaction, options.strategy, room);
  }
  for (const JobSpan& move : compaction.moves) {
    outcome.moves.emplace_back(layout[move.job].partition, compaction.targets[move.job]);
  }
  return outcome;
}

}  // namespace

Command compact_command() {
  return {
      .name = "compact",
      .summary = "Move jobs together to free the largest partition",
      .example = "--topology cube:7 --layout examples/layouts/nasa-waiting-16.csv",
      .declare = with_options<CompactArguments, run_compact>,
      .abilities = {
          .simulates = true, .has_html = true, .has_trace = true, .survives_link_deaths = true}};
}

}  // namespace flitcube
