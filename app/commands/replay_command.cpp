#include <fmt/format.h>

#include "app/cli/invocation.h"
#include "app/cli/outcome.h"
#include "app/commands/commands.h"
#include "app/commands/job_stream_options.h"
#include "app/formats/jobs_csv.h"
#include "app/formats/swf.h"
#include "app/terminal/program_context.h"
#include "app/terminal/results_text.h"
#include "app/terminal/status_line.h"
#include "sw/base/text.h"

namespace flitcube {
namespace figures {
namespace {

constexpr Real kSpeedup{"speedup", units::kTimes, "by which the submit times were divided"};
constexpr Whole kProcsPerNode{"procs_per_node", units::kNone,
                              "by which the jobs' sizes were divided", kNeither,
                              "processors a node"};
constexpr Whole kReplayedJobs{"jobs",   units::kNone, "that ran",
                              kNeither, "jobs",       "{jobs}, of which {jobs_waited} waited"};
constexpr Whole kSkippedJobs{"skipped", units::kNone, "rows of the log that could not run",
                             kNeither, "skipped"};
constexpr Group kSkippedByCause{"skipped_by_cause", units::kNone,
                                "the skipped rows, by the first cause that holds"};
constexpr std::array<std::pair<Whole, std::uint64_t SkippedJobs::*>, 6> kSkipCauses{{
    {{"unknown_size", units::kNone, "rows without a size"}, &SkippedJobs::unknown_size},
    {{"unknown_run_time", units::kNone, "rows without a run time"}, &SkippedJobs::unknown_run_time},
    {{"unknown_submit_time", units::kNone, "rows without a submit time"},
     &SkippedJobs::unknown_submit_time},
    {{"too_large", units::kNone, "jobs larger than the machine"}, &SkippedJobs::too_large},
    {{"cancelled", units::kNone, "cancelled jobs"}, &SkippedJobs::cancelled},
    {{"partial", units::kNone, "rows for a part of a job"}, &SkippedJobs::partial},
}};
constexpr Group kWait{"wait", units::kSeconds, "from a job's submission to its start",
                      kLower, "wait",          "mean {mean}, max {max}"};
constexpr Real kMeanWait{"mean", units::kSeconds, "the mean", kLower};
constexpr Real kMaxWait{"max", units::kSeconds, "the longest", kLower};
constexpr Whole kJobsWaited{"jobs_waited", units::kNone, "that could not start at once", kLower};
constexpr Group kBoundedSlowdown{
    "slowdown", units::kTimes,      "wait and run over the run, taken as 10 s or more",
    kLower,     "bounded slowdown", "mean {mean}, max {max}"};
constexpr Real kMeanSlowdown{"mean", units::kTimes, "the mean", kLower};
constexpr Real kMaxSlowdown{"max", units::kTimes, "the worst", kLower};
constexpr Real kMakespan{"makespan", units::kSeconds, "from the first submission to the last end",
                         kLower};
constexpr Real kUtilization{"utilization", units::kShare,
                            "of the machine, by the nodes that jobs asked for", kHigher,
                            "utilization"};
constexpr Group kFragmentation{
    "fragmentation", units::kShare,   "nodes that allocation wastes",
    kLower,          "fragmentation", "internal {internal}, external {external}, total {total}"};
constexpr Whole kAllJobsMoved{"jobs_moved",
                              units::kNone,
                              "by all compactions",
                              kLower,
                              "jobs moved",
                              "{jobs_moved}[ ({nodes_moved} nodes) in {compaction_seconds}, "
                              "standing still for {standstill_seconds} in all]"};
constexpr Whole kAllNodesMoved{"nodes_moved", units::kNodes, "of the moved jobs", kLower};
constexpr Real kCompactionSeconds{"compaction_seconds", units::kSeconds, "of all compactions",
                                  kLower};
constexpr Real kStandstill{"standstill_seconds", units::kSeconds,
                           "for which moved jobs stood still, in all", kLower};

}  // namespace
}  // namespace figures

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

Results replay_figures(const SwfLog& log, const Replay& replayed, const ReplaySummary& summary) {
  using namespace figures;
  Results own;
  own.set(kProcsPerNode, log.procs_per_node).set(kReplayedJobs, replayed.jobs.size());
  Results& causes =
      own.set(kSkippedJobs, log.skipped.total()).group(kSkippedByCause, kSkippedByCause.key);
  for (const auto& [cause, count] : kSkipCauses) causes.set(cause, log.skipped.*count);
  own.set(kWait, Results().set(kMeanWait, summary.wait.mean).set(kMaxWait, summary.wait.max));
  own.set(kJobsWaited, summary.jobs_waited);
  own.set(
      kBoundedSlowdown,
      Results().set(kMeanSlowdown, summary.slowdown.mean).set(kMaxSlowdown, summary.slowdown.max));
  own.set(kMakespan, summary.makespan).set(kUtilization, summary.utilization);
  own.set(kFragmentation, fragmentation_figures(summary.fragmentation));
  own.set(kCompactions, replayed.compactions.size());
  own.set(kAllJobsMoved, summary.jobs_moved).set(kAllNodesMoved, summary.nodes_moved);
  own.set(kCompactionSeconds, summary.compaction_seconds);
  return own.set(kStandstill, summary.standstill_seconds);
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
  const Results own = replay_figures(log, replayed, summary);
  outcome.add(Results().set(figures::kSpeedup, arguments.speedup).add(own));
  outcome.text += lines_text(own);
  for (const auto& [cause, count] : figures::kSkipCauses) {
    if (log.skipped.*count == 0) continue;
    outcome.text +=
        fmt::format("Skipped {}: {}.\n", cause.meaning, with_commas(log.skipped.*count));
  }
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
          .abilities = {.simulates = true, .has_html = true, .runs_firmware = true}};
}

}  // namespace flitcube
