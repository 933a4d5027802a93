#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "app/batch/run_record.h"

namespace flitcube {

struct RunnerOptions {
  // Holds `runs/`, with a record for each finished run.
  std::filesystem::path folder;
  // Runs at a time; 0 means one a processor, or what Slurm allows.
  unsigned jobs = 0;
  bool slurm = false;
  // Whether to keep the records, and take up those of an earlier call.
  bool resume = false;
};

// --jobs and --slurm.
std::vector<Option> runner_options();
RunnerOptions runner_options_of(const Invocation& invocation);

// Runs each in a process of its own, and returns their records in the same order.
std::vector<RunRecord> run_all(const std::vector<Arguments>& runs, const RunnerOptions& options,
                               const std::string& label);

}  // namespace flitcube
