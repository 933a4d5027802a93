#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/batch/run_record.h"
#include "app/cli/options.h"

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

// What `sweep` and `regress` share.
struct RunnerArguments {
  std::optional<Count> jobs;
  bool slurm = false;

  void declare(Options& options);
  RunnerOptions into(const std::filesystem::path& folder) const;
};

// Runs each in a process of its own, and returns their records in the same order.
std::vector<RunRecord> run_all(const std::vector<Arguments>& runs, const RunnerOptions& options,
                               const std::string& label);

}  // namespace flitcube
