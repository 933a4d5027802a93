#include "app/batch/runner.h"

#include <fmt/core.h>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <list>

#include "app/batch/slurm.h"
#include "app/io/progress_bar.h"
#include "sw/base/files.h"

namespace flitcube {
namespace {

constexpr unsigned kMaxParallelRuns = 256;

unsigned usable_processors() {
  cpu_set_t set;
  return sched_getaffinity(0, sizeof set, &set) == 0 ? CPU_COUNT(&set) : 1;
}

// Leaves the child for its owner to collect.
pid_t next_child_to_end() {
  siginfo_t child{};
  TEMP_FAILURE_RETRY(waitid(P_ALL, 0, &child, WEXITED | WNOWAIT));
  return child.si_pid;
}

class Batch {
 public:
  Batch(const std::vector<Arguments>& runs, const RunnerOptions& options, const std::string& label)
      : runs_(runs),
        options_(options),
        folder_(options.folder / "runs"),
        records_(runs.size()),
        progress_(progress_bar(label)) {
    if (options.resume || options.slurm) make_folder(folder_);
    for (const Arguments& run : runs) files_.push_back(folder_ / (run_name(run) + ".json"));
  }

  std::vector<RunRecord> run() {
    // An array outlives the command that submitted it, and its work counts.
    if (options_.slurm) await_slurm(folder_, [] {});
    for (std::size_t run = 0; run < runs_.size(); ++run) {
      if (!take_up(run)) pending_.push_back(run);
    }
    if (options_.slurm) {
      run_on_slurm();
    } else {
      run_here();
    }
    return std::move(records_);
  }

 private:
  // A run that was refused or killed may fare better this time.
  bool take_up(std::size_t run) {
    const auto record = options_.resume ? load_record(files_[run]) : std::nullopt;
    if (record && record->has_result()) {
      records_[run] = *record;
      return true;
    }
    std::filesystem::remove(files_[run]);
    return false;
  }

  void run_here() {
    const unsigned jobs =
        std::min(options_.jobs != 0 ? options_.jobs : usable_processors(), kMaxParallelRuns);
    std::list<std::pair<std::size_t, Process>> running;
    for (std::size_t started = 0; started < pending_.size() || !running.empty();) {
      for (; started < pending_.size() && running.size() < jobs; ++started) {
        running.emplace_back(pending_[started], json_command(runs_[pending_[started]]));
      }
      auto ended = std::ranges::find(running, next_child_to_end(),
                                     [](const auto& entry) { return entry.second.id(); });
      if (ended == running.end()) ended = running.begin();
      records_[ended->first] = record_of(ended->second.wait());
      if (options_.resume) save_record(files_[ended->first], records_[ended->first]);
      running.erase(ended);
      progress_(runs_.size() - pending_.size() + started - running.size(), runs_.size());
    }
  }

  void run_on_slurm() {
    std::vector<SlurmRun> array;
    for (const std::size_t run : pending_) array.push_back({runs_[run], files_[run]});
    if (!array.empty()) submit_to_slurm(array, folder_, options_.jobs);
    await_slurm(folder_, [&] {
      std::erase_if(array, [](const SlurmRun& run) { return exists(run.record); });
      progress_(runs_.size() - array.size(), runs_.size());
    });
    const RunRecord lost{-1, {"Slurm ended its task early; see the logs in " + folder_.string()}};
    for (const std::size_t run : pending_) records_[run] = load_record(files_[run]).value_or(lost);
    if (options_.resume) return;
    for (const std::size_t run : pending_) std::filesystem::remove(files_[run]);
    std::error_code still_holds_logs;
    std::filesystem::remove(folder_, still_holds_logs);
  }

  const std::vector<Arguments>& runs_;
  const RunnerOptions& options_;
  std::filesystem::path folder_;
  std::vector<std::filesystem::path> files_;
  std::vector<RunRecord> records_;
  std::vector<std::size_t> pending_;
  Progress progress_;
};

}  // namespace

void RunnerArguments::declare(Options& options) {
  options.add("--jobs", jobs,
              count_up_to(fmt::format("{}, or {} on Slurm", kMaxParallelRuns, kMaxSlurmTasks)),
              "Runs at a time; by default one a processor, and on Slurm no limit");
  options.flag("--slurm", slurm, "Run as a Slurm job array");
}

RunnerOptions RunnerArguments::into(const std::filesystem::path& folder) const {
  RunnerOptions options{.folder = folder, .slurm = slurm};
  if (jobs) options.jobs = jobs->up_to(slurm ? kMaxSlurmTasks : kMaxParallelRuns);
  return options;
}

std::vector<RunRecord> run_all(const std::vector<Arguments>& runs, const RunnerOptions& options,
                               const std::string& label) {
  return Batch(runs, options, label).run();
}

}  // namespace flitcube
