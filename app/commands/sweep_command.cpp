#include <fmt/format.h>

#include <algorithm>

#include "app/batch/sweep.h"
#include "app/cli/invocation.h"
#include "app/cli/outcome.h"
#include "app/commands/commands.h"
#include "app/terminal/display.h"
#include "sw/base/files.h"
#include "sw/base/text.h"
#include "tb/results/run_figures.h"

namespace flitcube {
namespace figures {
namespace {

constexpr Whole kPoints{"points", units::kNone, "the rows of the table"};
constexpr Whole kFailedPoints{"failed", units::kNone, "the rows whose status is not ok"};
constexpr Text kTablePath{"results", units::kNone, "the table's file"};

}  // namespace
}  // namespace figures

namespace {

struct SweepArguments {
  std::string file;
  std::string out;
  RunnerArguments runner;

  void declare(Options& options) {
    options.add("FILE", file, input_file(), "A TOML file: a command, and lists of values")
        .required();
    options.add("--out", out, output_folder(), "The folder for results.csv; use it again to resume")
        .required();
    runner.declare(options);
  }
};

std::string describe_sweep(const SweepTable& table, const std::string& file) {
  constexpr std::size_t kMaxShown = 5;
  std::string text = format_table({{"points", with_commas(table.rows.size())},
                                   {"failed", with_commas(table.failures.size())},
                                   {"results", file}});
  for (std::size_t i = 0; i < std::min(kMaxShown, table.failures.size()); ++i) {
    text += fmt::format("FAILED {}\n", table.failures[i]);
  }
  return text;
}

Outcome run_sweep_command(const SweepArguments& arguments, Invocation& invocation) {
  const std::vector<Command> commands = all_commands();
  const Sweep sweep = read_sweep(LineReader(arguments.file), commands, invocation.overrides(),
                                 rtl_choice(invocation.shared()));
  RunnerOptions options = arguments.runner.into(arguments.out);
  options.resume = true;
  const std::string file = options.folder / "results.csv";
  const FileLock lock = lock_results(options.folder);
  require_writable(file);

  SweepTable table =
      run_sweep(sweep, options, [&](const SweepTable& rows) { write_file(file, sweep_csv(rows)); });
  using namespace figures;
  Results own;
  own.set(kPoints, table.rows.size()).set(kFailedPoints, table.failures.size());
  own.set(kTablePath, file).set(kOk, table.failures.empty());
  Outcome outcome{.text = describe_sweep(table, file),
                  .detail = {{"command", sweep.matrix.command().name},
                             {"columns", table.columns},
                             {"axes", table.axes},
                             {"rows", std::move(table.rows)},
                             {"failures", table.failures},
                             {"settings", std::move(table.settings)}},
                  .declarations = std::move(table.declarations)};
  outcome.add(own);
  return outcome;
}

}  // namespace

Command sweep_command() {
  return {.name = "sweep",
          .summary = "Run a command for every combination of some values, into one table",
          .example = "examples/sweeps/latency.toml --out latency",
          .declare = with_options<SweepArguments, run_sweep_command>,
          .abilities = {.reads_rtl = true, .has_html = true},
          .runs_others = true};
}

}  // namespace flitcube
