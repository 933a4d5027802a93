#pragma once

#include <vector>

#include "app/experiments/plan.h"

namespace flitcube {

// Settings as in a configuration file, and a table `[KIND.NAME]` for each workload.
struct ExperimentFile {
  // `overrides` have keys such as `traffic.control.rate`. Throws InputError, with the line.
  ExperimentFile(LineReader lines, const std::vector<WorkloadKind>& kinds,
                 const std::vector<Setting>& overrides);

  std::vector<Setting> settings;
  std::vector<Request> requests;
  // Of all workloads, for the check on outputs.
  std::vector<Binding> bindings;
};

}  // namespace flitcube
