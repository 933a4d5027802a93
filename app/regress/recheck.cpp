#include "app/regress/recheck.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/cli/exit_status.h"
#include "app/regress/baselines.h"
#include "app/regress/suite.h"
#include "sw/base/text.h"
#include "tb/results/run_figures.h"

namespace flitcube {
namespace figures {
namespace {

constexpr Sentences kUnmet{"unmet", units::kNone,
                           "the expectations of --scenario that were missed"};

}  // namespace
}  // namespace figures

void recheck(const std::vector<Command>& commands, const std::string& command,
             const SharedOptions& options, const Json& config, Outcome& outcome) {
  const std::vector<Scenario> suite = read_suite(LineReader(options.suite.value()), commands, {});
  const std::string& name = options.scenario.value();
  const auto scenario = std::ranges::find(suite, name, &Scenario::name);
  if (scenario == suite.end() || scenario->matrix.command().name != command) {
    throw InputError(
        fmt::format("{} has no scenario {} that runs {}", *options.suite, excerpt(name), command));
  }
  Json printed = outcome.fields;
  printed["config"] = config;
  const RunRecord record = record_of({outcome.ok ? 0 : kCheckFailed, json_text(printed)});
  std::vector<Shortfall> shortfalls = shortfalls_of(scenario->expectation, record);
  if (shortfalls.empty() && scenario->expectation.baseline && options.baseline) {
    shortfalls =
        Baselines(baselines_file(*options.suite)).shortfalls(*scenario, *options.baseline, record);
  }
  outcome.set_ok(shortfalls.empty());
  std::vector<std::string> unmet;
  for (const Shortfall& shortfall : shortfalls) {
    unmet.push_back(shortfall.message);
    outcome.text += fmt::format("FAILED {}: {}\n", name, shortfall.message);
  }
  outcome.set(figures::kUnmet, unmet);
}

}  // namespace flitcube
