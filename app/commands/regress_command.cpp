#include <fmt/format.h>

#include "app/cli/invocation.h"
#include "app/cli/outcome.h"
#include "app/commands/commands.h"
#include "app/regress/regression.h"
#include "app/report/coverage_table.h"
#include "app/terminal/status_line.h"
#include "sw/base/text.h"
#include "tb/results/run_figures.h"

namespace flitcube {
namespace figures {
namespace {

constexpr Whole kPassedRuns{"passed", units::kNone, "runs that passed"};
constexpr Whole kFailedRuns{"failed", units::kNone, "runs that failed"};
constexpr Rows kRunFailures{"failures", units::kNone, "each run that failed"};
constexpr Text kScenario{"scenario", units::kNone, "its name"};
constexpr Text kWith{"with", units::kNone,
                     "the values that tell the run from its scenario's others"};
constexpr Sentences kReasons{"reasons", units::kNone, "why it failed"};
constexpr Text kReproduce{"reproduce", units::kNone, "a command line that fails in the same way"};
constexpr Sentences kNeverHit{"never_hit", units::kNone, "the coverage bins that stayed empty"};

}  // namespace
}  // namespace figures

namespace {

struct RegressArguments {
  std::string file;
  std::optional<std::string> junit;
  bool update = false;
  std::string out = "regress-out";
  RunnerArguments runner;

  void declare(Options& options) {
    options.add("FILE", file, input_file(), "A TOML file of scenarios and what each expects")
        .required();
    options.add("--junit", junit, output_file(), "Write the results as JUnit XML");
    options.flag("--update", update, "Store these results as the baselines");
    options.add("--out", out, output_folder(),
                "The folder for the packet files of failed random runs");
    runner.declare(options);
  }
};

void add_figures(const Regression& regression, Outcome& outcome) {
  using namespace figures;
  Table failures;
  for (const JudgedRun& run : regression.runs) {
    if (run.failures.empty()) continue;
    Results& row = failures.emplace_back().set(kScenario, run.scenario).set(kWith, run.label);
    row.set(kReasons, run.failures).set(kReproduce, run.reproduce);
  }
  std::vector<std::string> never_hit;
  for (const auto& [bin, hits] : regression.coverage) {
    if (hits == 0) never_hit.push_back(bin);
  }
  outcome.add(Results()
                  .set(kPassedRuns, regression.runs.size() - failures.size())
                  .set(kFailedRuns, failures.size())
                  .set(kRunFailures, failures));
  outcome.set(kCoverage, regression.coverage);
  outcome.add(Results().set(kNeverHit, never_hit).set(kOk, failures.empty()));
}

std::string describe_regression(const Regression& regression) {
  std::string text;
  if (!regression.coverage.empty()) text = coverage_table(regression.coverage) + '\n';
  for (const JudgedRun& run : regression.runs) {
    if (run.failures.empty()) continue;
    text += fmt::format("FAILED {} {}\n", run.scenario, run.label);
    const std::string report = failure_report(run);
    for (const std::string_view line : split(report, "\n")) text += fmt::format("  {}\n", line);
    text += '\n';
  }
  return text + fmt::format("{} passed, {} failed\n", regression.runs.size() - regression.failed(),
                            regression.failed());
}

Outcome run_regress_command(const RegressArguments& arguments, Invocation& invocation) {
  const std::filesystem::path file = arguments.file;
  const std::vector<Command> commands = all_commands();
  const std::vector<Scenario> suite =
      read_suite(LineReader(file), commands, invocation.overrides());
  const Regression regression =
      run_regression(suite, {.runner = arguments.runner.into(arguments.out),
                             .suite_file = file,
                             .rtl = rtl_choice(invocation.shared()),
                             .update = arguments.update});
  if (arguments.junit) {
    write_output(*arguments.junit, junit_xml(file.stem(), regression));
  }
  Outcome outcome{.text = describe_regression(regression)};
  add_figures(regression, outcome);
  return outcome;
}

}  // namespace

Command regress_command() {
  return {.name = "regress",
          .summary = "Check scenarios over a matrix of settings, engines and seeds",
          .example = "examples/regress/smoke.toml --junit smoke.xml",
          .declare = with_options<RegressArguments, run_regress_command>,
          .abilities = {.reads_rtl = true},
          .runs_others = true};
}

}  // namespace flitcube
