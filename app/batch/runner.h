#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "app/batch/run_record.h"
#include "app/cli/options.h"
#include "sw/tools/file_lock.h"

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

// Makes the folder, and keeps other sweeps and regressions out of it. Throws InputError if one has
// it.
FileLock lock_results(const std::filesystem::path& folder);

// Gets a record for each run, though only some have ended.
using Checkpoint = std::function<void(const std::vector<RunRecord>&)>;

// Runs each in a process of its own, and returns their records in the same order. Calls
// `checkpoint` now and then, and before a signal such as Ctrl-C ends the program.
std::vector<RunRecord> run_all(const std::vector<Run>& runs, const RunnerOptions& options,
                               const std::string& label, const Checkpoint& checkpoint = {});

}  // namespace flitcube
