#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "app/cli/command.h"
#include "app/cli/option_table.h"
#include "app/regress/expectation.h"
#include "app/workloads/reader.h"

namespace flitcube {

// A workload as the user gave it.
struct Request {
  WorkloadKind kind;
  std::unique_ptr<WorkloadReader> reader;
  // Only if it came from a file.
  std::optional<OptionTable> table;
  std::optional<Expectation> expectation;
};

// Opens the network, builds `experiment`, and runs it through each reader's study. It leaves the
// requests in the experiment's order.
Results run_requests(std::vector<Request>& requests, Invocation& invocation,
                     Experiment& experiment);

// What was observed of the whole run.
Outcome observations_of(const Results& results, const Experiment& experiment);

// The command that runs one workload of `kind`.
Command workload_command(const WorkloadKind& kind);

// `run`, for files of those kinds.
Command run_command(std::vector<WorkloadKind> kinds);

}  // namespace flitcube
