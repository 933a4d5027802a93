#pragma once

#include <memory>
#include <utility>

#include "tb/experiment/experiment.h"
#include "tb/results/run_figures.h"

namespace flitcube {

// On a network that the test keeps alive.
inline Experiment experiment_on(const Topology& network, const Config& config = {},
                                const FabricOptions& options = {}) {
  return {{std::shared_ptr<void>(), &network}, config, options};
}

// The results of its one workload, with what was observed of the run.
inline Results run_one(Experiment experiment, NamedWorkload workload) {
  experiment.add(std::move(workload));
  const Results results = run(experiment);
  Results own = results.workload(experiment.workloads[0].name);
  own.attach(*results.attached<Observed>());
  return own;
}

// The fabric's, with the workload's own failures.
inline Verdict verdict_of(const Results& own) {
  Verdict verdict = own.attached<Observed>()->verdict;
  verdict.failures = own[figures::kFailedChecks];
  return verdict;
}

}  // namespace flitcube
