#include "app/workloads/comparison.h"

#include "app/energy/energy_output.h"
#include "tb/experiment/studies.h"
#include "tb/results/run_figures.h"

namespace flitcube {

Experiment Comparison::with(NamedWorkload rival, const Experiment& experiment) {
  Experiment edited = unwatched(experiment);
  edited[rival.name].make = std::move(rival.make);
  return edited;
}

Table Comparison::show(const Results& own, const Figure<std::string>& variant,
                       const Figure<Table>& key, bool has_company, Invocation& invocation,
                       Outcome& outcome) const {
  Table rows{own};
  std::vector<Json> energies;
  const auto price = [&](Outcome& run) {
    if (!has_company) add_energy(invocation, run);
    energies.push_back(run.fields.value("energy", Json()));
  };
  outcome.add(own);
  price(outcome);
  for (const auto& [run, name] : rivals_) {
    const Results& rival = rows.emplace_back(run.workload(name));
    Outcome priced{.observed = *run.attached<Observed>()};
    price(priced);
    for (const std::string& failure : rival[figures::kFailedChecks]) {
      outcome.text += rival[variant] + " FAILED: " + failure + "\n";
      outcome.ok = false;
    }
  }
  if (!rivals_.empty()) outcome.add(Results().set(key, rows));
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (energies[row].is_null()) continue;
    rows[row].set(figures::kEnergyText, format_joules(energies[row].at("total_pj")));
    if (!rivals_.empty()) outcome.fields[std::string(key.key)][row]["energy"] = energies[row];
  }
  return rows;
}

}  // namespace flitcube
