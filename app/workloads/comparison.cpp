#include "app/workloads/comparison.h"

#include "tb/experiment/studies.h"
#include "tb/results/run_figures.h"

namespace flitcube {

Experiment Comparison::with(NamedWorkload rival, const Experiment& experiment) {
  Experiment edited = unwatched(experiment);
  edited[rival.name].make = std::move(rival.make);
  return edited;
}

SideBySide::Task Comparison::own_run(const Experiment& experiment, WorkloadReader::Runner run) {
  return [&experiment, run = std::move(run)](const Context&) {
    // Another workload's comparison may be part of it.
    Experiment own = experiment;
    own.threads = 1;
    return run(own);
  };
}

Table Comparison::show(const Results& own, const Figure<std::string>& variant,
                       const Figure<Table>& key, bool has_company, Invocation& invocation,
                       Outcome& outcome) const {
  Table rows;
  const auto add_row = [&](const Results& row, Outcome& run) {
    if (!has_company) add_energy(invocation, run);
    rows.emplace_back(row).add(run.energy);
  };
  outcome.add(own);
  add_row(own, outcome);
  for (const auto& [run, name] : rivals_) {
    const Results& rival = run.workload(name);
    Outcome priced{.observed = *run.attached<Observed>()};
    add_row(rival, priced);
    for (const std::string& failure : rival[figures::kFailedChecks]) {
      outcome.text += rival[variant] + " FAILED: " + failure + "\n";
      outcome.ok = false;
    }
  }
  if (!rivals_.empty()) outcome.add(Results().set(key, rows));
  return rows;
}

}  // namespace flitcube
