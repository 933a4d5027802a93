#include "app/workloads/comparison.h"

#include "app/report/page_network.h"
#include "tb/experiment/studies.h"
#include "tb/results/run_figures.h"
#include "tb/workloads/move/move.h"

namespace flitcube {

Experiment Comparison::with(NamedWorkload rival, const Experiment& experiment) const {
  Experiment edited = unwatched(experiment);
  edited.options.trace = is_played;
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
    if (is_played) {
      if (const Moved* const moved = rival.attached<Moved>()) priced.moves_began = moved->began;
      outcome.detail["rivals"].push_back({{"streams", page_streams(priced, false)}});
    }
    for (const std::string& failure : rival[figures::kFailedChecks]) {
      outcome.text += rival[variant] + " FAILED: " + failure + "\n";
      outcome.ok = false;
    }
  }
  if (!rivals_.empty()) outcome.add(Results().set(key, rows));
  return rows;
}

}  // namespace flitcube
