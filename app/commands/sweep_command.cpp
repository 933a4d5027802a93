#include <fmt/core.h>

#include <algorithm>

#include "app/batch/sweep.h"
#include "app/commands/commands.h"
#include "sw/base/files.h"
#include "sw/base/text.h"

namespace flitcube {
namespace {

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

Outcome run_sweep_command(Invocation& invocation) {
  const std::vector<Command> commands = all_commands();
  const Sweep sweep =
      read_sweep(LineReader(invocation.text("FILE")), commands, invocation.overrides());
  RunnerOptions options = runner_options_of(invocation);
  options.resume = true;
  const std::string file = options.folder / "results.csv";
  make_folder(options.folder);
  require_writable(file);

  SweepTable table = run_sweep(sweep, options);
  write_file(file, sweep_csv(table));
  return {.fields = {{"points", table.rows.size()},
                     {"failed", table.failures.size()},
                     {"results", file},
                     {"ok", table.failures.empty()}},
          .text = describe_sweep(table, file),
          .ok = table.failures.empty(),
          .detail = {
              {"columns", table.columns}, {"axes", table.axes}, {"rows", std::move(table.rows)}}};
}

}  // namespace

Command sweep_command() {
  std::vector<Option> options{
      {"FILE", "A TOML file: a command, and lists of values", Option::Kind::kRequired},
      {"--out", "The folder for results.csv; use it again to resume", Option::Kind::kRequired}};
  for (const Option& option : runner_options()) options.push_back(option);
  return {.name = "sweep",
          .summary = "Run a command for every combination of some values, into one table",
          .example = "examples/sweeps/latency.toml --out latency",
          .options = options,
          .run = run_sweep_command,
          .has_html = true};
}

}  // namespace flitcube
