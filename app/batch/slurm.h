#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "app/batch/run_record.h"

// An array is known by `folder`, which the nodes must share, as they must the program.
namespace flitcube {

// Slurm's default limit on an array. A task takes several runs if there are more.
inline constexpr unsigned kMaxSlurmTasks = 1000;

struct SlurmRun {
  Arguments arguments;
  std::filesystem::path record;
};

// `jobs` limits the tasks that run at a time, unless it is 0. Throws InputError if Slurm refuses.
void submit_to_slurm(const std::vector<SlurmRun>& runs, const std::filesystem::path& folder,
                     unsigned jobs);

// Returns when no task of the array is left. Calls `on_poll` now and then.
void await_slurm(const std::filesystem::path& folder, const std::function<void()>& on_poll);

// What a task does: the runs that submit_to_slurm() listed for it in `file`.
void run_slurm_task(const std::filesystem::path& file);

}  // namespace flitcube
