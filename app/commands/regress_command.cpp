#include <fmt/format.h>

#include "app/cli/invocation.h"
#include "app/cli/outcome.h"
#include "app/commands/commands.h"
#include "app/regress/regression.h"
#include "app/report/coverage_table.h"
#include "app/terminal/status_line.h"
#include "sw/base/text.h"

namespace flitcube {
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

Json regression_fields(const Regression& regression) {
  Json failures = Json::array();
  for (const JudgedRun& run : regression.runs) {
    if (run.failures.empty()) continue;
    failures.push_back({{"scenario", run.scenario},
                        {"with", run.label},
                        {"reasons", run.failures},
                        {"reproduce", run.reproduce}});
  }
  Json never_hit = Json::array();
  for (const auto& [bin, hits] : regression.coverage) {
    if (hits == 0) never_hit.push_back(bin);
  }
  return {{"passed", regression.runs.size() - failures.size()},
          {"failed", failures.size()},
          {"failures", failures},
          {"coverage", regression.coverage},
          {"never_hit", never_hit},
          {"ok", failures.empty()}};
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
  return {regression_fields(regression), describe_regression(regression), regression.failed() == 0};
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
