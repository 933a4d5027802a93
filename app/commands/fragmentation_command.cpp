#include <fmt/format.h>

#include "app/cli/invocation.h"
#include "app/cli/outcome.h"
#include "app/commands/commands.h"
#include "app/commands/job_stream_options.h"
#include "app/formats/swf.h"
#include "app/terminal/display.h"
#include "app/terminal/program_context.h"
#include "sw/base/text.h"
#include "tb/replay/fragmentation.h"

namespace flitcube {
namespace figures {
namespace {

constexpr Group kIntervals{"ci95", units::kShare,
                           "half the width of each 95% interval, from ten batches a run"};
constexpr Rows kSizeRuns{"runs", units::kNone, "the results for each distribution of sizes"};
constexpr Text kSizes{"sizes", units::kNone, "of its jobs"};
constexpr Whole kJobsInARun{"jobs", units::kNone, "in each run"};

}  // namespace
}  // namespace figures

namespace {

struct FragmentationArguments {
  std::vector<std::string> sizes;
  std::size_t jobs = FragmentationExperiment{}.jobs;
  JobStreamArguments stream;

  void declare(Options& options) {
    options.add("--sizes", sizes, any_text("KIND:N", {"uniform:MAX", "exponential:MEAN"}),
                "The jobs' sizes in one run; by default eight runs, scaled to the machine");
    options.add("--jobs", jobs, whole_number(100, kMaxLoggedJobs), "Jobs in a run");
    stream.declare(options);
  }
};

FragmentationExperiment experiment_of(const FragmentationArguments& arguments,
                                      const Invocation& invocation,
                                      const JobStreamMachine& machine) {
  const NodeId nodes = machine.geometry().node_count();
  std::vector<JobSizes> sizes;
  for (const std::string& text : arguments.sizes) {
    sizes.push_back(parse_job_sizes(text, "--sizes", nodes));
  }
  return {.geometry = machine.geometry(),
          .allocator = machine.allocator(),
          .sizes = sizes.empty() ? standard_job_sizes(nodes) : sizes,
          .jobs = arguments.jobs,
          .seed = invocation.config.seed};
}

Results estimate_figures(const FragmentationEstimate& estimate) {
  return fragmentation_figures(estimate.mean)
      .set(figures::kIntervals, fragmentation_figures(estimate.ci95));
}

std::vector<std::string> estimate_row(const std::string& name,
                                      const FragmentationEstimate& estimate) {
  const auto cell = [&](double Fragmentation::*measure) {
    return fmt::format("{:4.1f}% +/- {:.1f}", 100 * estimate.mean.*measure,
                       100 * estimate.ci95.*measure);
  };
  return {name, cell(&Fragmentation::internal), cell(&Fragmentation::external),
          cell(&Fragmentation::total)};
}

Outcome run_fragmentation(const FragmentationArguments& arguments, Invocation& invocation) {
  JobStreamMachine machine(arguments.stream, invocation);
  const FragmentationExperiment experiment = experiment_of(arguments, invocation, machine);
  FragmentationResult result;
  try {
    result = measure_fragmentation(experiment, machine.compactor(), program_context());
  } catch (const TooFewJobs& cause) {
    throw InputError(fmt::format("{}; raise --jobs", cause.what()));
  }

  using namespace figures;
  Table runs;
  std::vector<std::vector<std::string>> rows = {{"sizes", "internal", "external", "total"}};
  for (std::size_t run = 0; run < result.runs.size(); ++run) {
    const std::string sizes = to_string(experiment.sizes[run]);
    runs.emplace_back().set(kSizes, sizes).add(estimate_figures(result.runs[run]));
    rows.push_back(estimate_row(sizes, result.runs[run]));
  }
  if (result.runs.size() > 1) rows.push_back(estimate_row("mean", result.overall));

  Outcome outcome = machine.begin_outcome();
  outcome.add(estimate_figures(result.overall).set(kSizeRuns, runs));
  outcome.add(Results().set(kJobsInARun, experiment.jobs).set(kCompactions, result.compactions));
  outcome.text += format_table(rows);
  outcome.text += fmt::format("\n{} jobs a run, {} compactions; 95% confidence intervals\n",
                              with_commas(experiment.jobs), with_commas(result.compactions));
  machine.end_outcome(outcome);
  return outcome;
}

}  // namespace

Command fragmentation_command() {
  return {.name = "fragmentation",
          .summary = "Measure an allocator's fragmentation under a queue that is never empty",
          .example = "--topology bh:8,7,2 --allocator cbfa-cbfr --sizes uniform:256",
          .declare = with_options<FragmentationArguments, run_fragmentation>,
          .abilities = {.simulates = true, .runs_firmware = true}};
}

}  // namespace flitcube
