#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "app/batch/run_record.h"

// An array is known by `folder`, which the nodes must share, as they must the program.
namespace flitcube {

// Slurm's default limit on an array; a site's may be less. A task takes several runs if need be.
inline constexpr unsigned kMaxSlurmTasks = 1000;

struct SlurmRun {
  const Run* run = nullptr;
  std::filesystem::path record;
};

// The array has a task for each run, up to what the site's configuration allows. If sbatch still
// refuses that size, it is halved until it fits. `jobs` limits the tasks that run at a time, unless
// it is 0. Throws InputError if Slurm refuses.
void submit_to_slurm(const std::vector<SlurmRun>& runs, const std::filesystem::path& folder,
                     unsigned jobs);

// Returns when no task of the array is left. Between polls, `rest` must let the time pass.
void await_slurm(const std::filesystem::path& folder,
                 const std::function<void(std::chrono::milliseconds)>& rest);

// What a task does: the runs that submit_to_slurm() listed for it in `file`.
void run_slurm_task(const std::filesystem::path& file);

}  // namespace flitcube
