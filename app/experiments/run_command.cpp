#include <fmt/format.h>

#include <algorithm>

#include "app/cli/exit_status.h"
#include "app/experiments/experiment_file.h"
#include "app/terminal/program_context.h"
#include "app/workloads/notices.h"
#include "sw/base/text.h"
#include "tb/experiment/studies.h"
#include "tb/results/run_figures.h"

namespace flitcube {
namespace {

// Each costs one more run of all the others.
constexpr std::size_t kMaxWorkloadsLeftOut = 8;

struct RunArguments {
  std::string path;
  bool alone = false;
  std::optional<ExperimentFile> file;
};

// Judges it as a regression would, but for the checks that have failed already.
void apply_expectation(const Expectation& expectation, Outcome& own) {
  const RunRecord record = record_of({own.ok ? 0 : kCheckFailed, json_text(own.fields)});
  const std::vector<Shortfall> shortfalls = shortfalls_of(expectation, record);
  own.set_ok(shortfalls.empty());
  if (own.ok) own.fields["failed_checks"].clear();
  for (const Shortfall& shortfall : shortfalls) {
    if (shortfall.is_own) continue;
    own.fields["failed_checks"].push_back(shortfall.message);
    own.text += "FAILED: " + shortfall.message + "\n";
  }
}

Outcome show_workload(const Request& request, const Results& results, Invocation& invocation) {
  WorkloadReader& reader = *request.reader;
  const Results& own = results.workload(reader.name);
  // Only a workload that has the fabric to itself is given the run's energy.
  Outcome shown{.observed = reader.has_company ? Observed{} : *results.attached<Observed>()};
  reader.show(own, invocation, shown);
  shown.text += firmware_text(own);
  reader.write_files(own);
  if (const Results* alone = own.find(figures::kAlone)) {
    const std::string table = differences_text(own, *alone, {"", "together", "alone"});
    shown.text += table.empty() ? "\nIt loses nothing to the others.\n" : "\n" + table;
  }
  notice_short_buffers(shown, invocation.used_topology(), invocation.config, invocation.fabric);
  shown.set(figures::kNotices, shown.notices);
  if (request.expectation) apply_expectation(*request.expectation, shown);
  return shown;
}

// For the page: by the workload that is left out, the figures of each other one.
Json figures_without_each(const Experiment& experiment, const Results& together) {
  const std::vector<NamedWorkload>& all = experiment.workloads;
  Json figures = Json::object();
  if (all.size() < 2 || all.size() > kMaxWorkloadsLeftOut || !together.ok()) return figures;
  const auto runs = run_without_each(experiment, together, program_context());
  for (std::size_t gone = 0; gone < all.size(); ++gone) {
    const std::optional<Results>& rest = runs[gone];
    if (!rest || !rest->ok()) continue;
    for (const NamedWorkload& other : all) {
      if (other.name == all[gone].name) continue;
      Outcome own;
      own.add(rest->workload(other.name));
      figures[all[gone].name][other.name] = std::move(own.fields);
    }
  }
  return figures;
}

Outcome run_file(RunArguments& arguments, Invocation& invocation) {
  using namespace figures;
  std::vector<Request>& requests = arguments.file.value().requests;
  Experiment experiment;
  Results results = run_requests(requests, invocation, experiment);
  if (arguments.alone) add_alone(experiment, results, program_context());

  Outcome outcome = observations_of(results, experiment);
  outcome.add(results);
  if (arguments.alone && invocation.shared().html)
    outcome.detail["without"] = figures_without_each(experiment, results);
  // A failure stands unless a workload has it too, and then that one's expectation decides.
  std::vector<std::string> failures = results[kFailedChecks];
  for (const Request& request : requests) {
    const std::string& name = request.reader->name;
    for (const std::string& failure : results.workload(name)[kFailedChecks])
      std::erase(failures, fmt::format("{}: {}", name, failure));
  }
  outcome.set_ok(failures.size() == outcome.observed.verdict.failures.size());
  outcome.text.clear();
  for (const Request& request : requests) {
    const std::string& name = request.reader->name;
    const Outcome shown = show_workload(request, results, invocation);
    outcome.nest({"workloads", name}, shown);
    outcome.detail["workloads"][name] = shown.detail;
    outcome.detail["workloads"][name]["kind"] = request.kind.name;
    outcome.text += fmt::format("[{}.{}]\n{}\n", request.kind.name, name, shown.text);
    if (!shown.ok) outcome.set_ok(false);
    for (const std::string failure : shown.fields["failed_checks"]) {
      if (std::ranges::count(failures, failure) == 0)
        failures.push_back(fmt::format("{}: {}", name, failure));
    }
  }
  if (outcome.ok) failures.clear();
  outcome.fields["failed_checks"] = failures;
  outcome.text += table_text(results[kTimeline], {&kName, &kStart, &kEnd});
  for (const std::string& failure : failures) outcome.text += "FAILED: " + failure + "\n";
  return outcome;
}

}  // namespace

Command run_command(std::vector<WorkloadKind> kinds) {
  const std::vector<std::string> names = names_in(kinds);
  const auto declare = [kinds = std::move(kinds), names](Options& options) -> Action {
    const auto own = std::make_shared<RunArguments>();
    options
        .add("FILE", own->path, input_file(),
             "Settings, and a table [KIND.NAME] for each workload: " + joined(names, ", "))
        .required();
    options.flag("--alone", own->alone, "Also run each workload by itself, to show what it loses");
    options.after_parsing = [own, kinds, names](Options& all, SharedOptions& shared) {
      std::vector<Setting> overrides;
      std::erase_if(shared.assignments, [&](const Setting& setting) {
        const bool is_of_workload = is_workload_key(setting.key, names);
        if (is_of_workload) overrides.push_back(setting);
        return is_of_workload;
      });
      const ExperimentFile& file = own->file.emplace(LineReader(own->path), kinds, overrides);
      shared.file_settings = file.settings;
      all.bindings.insert(all.bindings.end(), file.bindings.begin(), file.bindings.end());
    };
    return [own](Invocation& invocation) { return run_file(*own, invocation); };
  };
  return {.name = "run",
          .summary = "Run jobs, traffic and moves together on one fabric",
          .example = "examples/experiments/two-tenants.toml --alone",
          .declare = declare,
          .abilities = {.simulates = true,
                        .has_html = true,
                        .has_trace = true,
                        .survives_link_deaths = true,
                        .runs_firmware = true},
          .workload_kinds = names};
}

}  // namespace flitcube
