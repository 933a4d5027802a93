#include <fmt/format.h>

#include <algorithm>

#include "app/cli/invocation.h"
#include "app/cli/outcome.h"
#include "app/commands/commands.h"
#include "app/commands/job_stream_options.h"
#include "app/formats/jobs_csv.h"
#include "app/formats/swf.h"
#include "app/io/display.h"
#include "app/io/program_context.h"
#include "app/io/status_line.h"
#include "sw/base/text.h"

namespace flitcube {
namespace {

struct ReplayArguments {
  std::string log;
  double speedup = 1;
  std::optional<std::uint64_t> procs_per_node;
  std::optional<std::string> jobs_csv;
  JobStreamArguments stream;

  void declare(Options& options) {
    options.add("LOG", log, input_file(), "Jobs in the Standard Workload Format, plain or gzipped")
        .required();
    options.add("--speedup", speedup, real_number(1e-6, 1e6), "Divides the submit times");
    options.add("--procs-per-node", procs_per_node, whole_number(1, 1'000'000'000),
                "Divides the sizes of jobs; by default MaxProcs over MaxNodes of the log's header");
    options.add("--jobs-csv", jobs_csv, output_file(), "Write the schedule, as evalys reads it");
    stream.declare(options);
  }
};

Json skipped_json(const SkippedJobs& skipped) {
  return {{"unknown_size", skipped.unknown_size},
          {"unknown_run_time", skipped.unknown_run_time},
          {"unknown_submit_time", skipped.unknown_submit_time},
          {"too_large", skipped.too_large},
          {"cancelled", skipped.cancelled},
          {"partial", skipped.partial}};
}

Json replay_fields(const SkippedJobs& skipped, const Replay& replayed,
                   const ReplaySummary& summary) {
  return {{"jobs", replayed.jobs.size()},
          {"skipped", skipped.total()},
          {"skipped_by_cause", skipped_json(skipped)},
          {"wait", {{"mean", summary.wait.mean}, {"max", summary.wait.max}}},
          {"jobs_waited", summary.jobs_waited},
          {"slowdown", {{"mean", summary.slowdown.mean}, {"max", summary.slowdown.max}}},
          {"makespan", summary.makespan},
          {"utilization", summary.utilization},
          {"fragmentation", fragmentation_json(summary.fragmentation)},
          {"compactions", replayed.compactions.size()},
          {"jobs_moved", summary.jobs_moved},
          {"nodes_moved", summary.nodes_moved},
          {"compaction_seconds", summary.compaction_seconds},
          {"standstill_seconds", summary.standstill_seconds}};
}

std::string skipped_text(const SkippedJobs& skipped) {
  if (skipped.total() == 0) return "none";
  std::vector<std::string> causes;
  const Json counts = skipped_json(skipped);
  for (const auto& count : counts.items()) {
    if (count.value() == 0) continue;
    std::string cause = count.key();
    std::ranges::replace(cause, '_', ' ');
    causes.push_back(cause + ": " + with_commas(count.value()));
  }
  return fmt::format("{} ({})", with_commas(skipped.total()), joined(causes, ", "));
}

std::string replay_text(const SwfLog& log, const Replay& replayed, const ReplaySummary& summary) {
  const Fragmentation& fragmentation = summary.fragmentation;
  std::vector<std::vector<std::string>> rows = {
      {"jobs", fmt::format("{}, of which {} waited", with_commas(replayed.jobs.size()),
                           with_commas(summary.jobs_waited))},
      {"skipped", skipped_text(log.skipped)},
      {"wait", fmt::format("mean {:.3f} s, max {:.3f} s", summary.wait.mean, summary.wait.max)},
      {"bounded slowdown",
       fmt::format("mean {:.2f}, max {:.2f}", summary.slowdown.mean, summary.slowdown.max)},
      {"utilization", fmt::format("{:.1f}%", 100 * summary.utilization)},
      {"fragmentation", fmt::format("internal {:.1f}%, external {:.1f}%, total {:.1f}%",
                                    100 * fragmentation.internal, 100 * fragmentation.external,
                                    100 * fragmentation.total)},
      {"compactions", with_commas(replayed.compactions.size())}};
  if (!replayed.compactions.empty()) {
    rows.back().back() += ", taking " + format_seconds(summary.compaction_seconds) + " in all";
    rows.push_back({"jobs moved",
                    fmt::format("{} ({} nodes), standing still for {} in all",
                                with_commas(summary.jobs_moved), with_commas(summary.nodes_moved),
                                format_seconds(summary.standstill_seconds))});
  }
  if (log.procs_per_node != 1) {
    rows.insert(rows.begin(), {"processors a node", with_commas(log.procs_per_node)});
  }
  return format_table(rows);
}

Json replay_detail(const SwfLog& log, const Replay& replayed, const Geometry& geometry) {
  Json holdings = Json::array();
  for (const Holding& holding : holdings_of(replayed)) {
    holdings.push_back({{"job", std::to_string(log.jobs[holding.job].id)},
                        {"partition", to_string(geometry, holding.partition)},
                        {"start", holding.start},
                        {"end", holding.end}});
  }
  Json compactions = Json::array();
  for (const ReplayedCompaction& compaction : replayed.compactions) {
    compactions.push_back({{"time", compaction.time},
                           {"seconds", compaction.seconds},
                           {"jobs_moved", compaction.moves.size()},
                           {"admitted", std::to_string(log.jobs[compaction.admitted].id)},
                           {"nodes", log.jobs[compaction.admitted].nodes}});
  }
  return {{"holdings", std::move(holdings)}, {"compactions", std::move(compactions)}};
}

Outcome run_replay(const ReplayArguments& arguments, Invocation& invocation) {
  JobStreamMachine machine(arguments.stream, invocation);
  const Geometry& geometry = machine.geometry();
  SwfLog log = read_swf(LineReader(arguments.log), geometry.node_count(), arguments.procs_per_node);
  speed_up(log.jobs, arguments.speedup);
  const Replay replayed =
      replay(log.jobs, geometry, machine.allocator(), machine.compactor(), program_context());
  const ReplaySummary summary = summarize(log.jobs, replayed, geometry.node_count());

  Outcome outcome = machine.begin_outcome();
  outcome.fields["speedup"] = arguments.speedup;
  outcome.fields["procs_per_node"] = log.procs_per_node;
  outcome.fields.update(replay_fields(log.skipped, replayed, summary));
  outcome.text += replay_text(log, replayed, summary);
  machine.end_outcome(outcome);
  if (invocation.wants_report()) outcome.detail = replay_detail(log, replayed, geometry);
  if (arguments.jobs_csv) {
    write_output(*arguments.jobs_csv, jobs_csv(log.jobs, replayed, geometry));
  }
  return outcome;
}

}  // namespace

Command replay_command() {
  return {.name = "replay",
          .summary = "Replay a job log, with or without compaction",
          .example = "examples/logs/synthetic.swf --topology cube:6 --compaction concurrent",
          .declare = with_options<ReplayArguments, run_replay>,
          .abilities = {.simulates = true, .has_html = true}};
}

}  // namespace flitcube
