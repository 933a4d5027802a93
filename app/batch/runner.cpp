#include "app/batch/runner.h"

#include <fmt/format.h>

#include <algorithm>
#include <list>
#include <numeric>

#include "app/batch/slurm.h"
#include "app/terminal/program_context.h"
#include "app/terminal/status_line.h"
#include "sw/base/digest.h"
#include "sw/base/files.h"
#include "sw/base/held_signals.h"
#include "sw/base/input_error.h"

namespace flitcube {
namespace {

using BatchClock = std::chrono::steady_clock;

constexpr unsigned kMaxParallelRuns = 256;
constexpr std::chrono::milliseconds kCheckpointInterval(1000);

class Batch {
 public:
  Batch(const std::vector<Run>& runs, const RunnerOptions& options, const std::string& label,
        const Checkpoint& checkpoint)
      : runs_(runs),
        options_(options),
        checkpoint_(checkpoint),
        folder_(options.folder / "runs"),
        records_(runs.size()),
        pending_(runs.size()),
        phase_(program_context(), label) {
    if (options.resume || options.slurm) make_folder(folder_);
    std::iota(pending_.begin(), pending_.end(), 0);
    for (const std::size_t run : pending_) {
      const std::string name = options.resume ? run_name(runs[run].arguments) : std::to_string(run);
      files_.push_back(folder_ / (name + ".json"));
    }
  }

  std::vector<RunRecord> run() {
    if (options_.resume) take_up_stored();
    const HeldSignals signals;
    if (options_.slurm) {
      run_on_slurm(signals);
    } else {
      run_here(signals);
    }
    attend(signals);
    return std::move(records_);
  }

 private:
  void finish(std::size_t run, RunRecord record) {
    records_[run] = std::move(record);
    phase_.advance(++finished_, runs_.size());
  }

  // A record's name already stands for the program and the arguments. The record holds a stamp of
  // each file, folder and tool that its run used, and all must be unchanged. A pipe has no stamp,
  // so its reader runs again, as does a run that was refused or killed: it may fare better.
  bool is_current(const RunRecord& record) {
    return record.has_result() && std::ranges::all_of(record.inputs, [&](const auto& input) {
             const auto [now, is_new] = stamps_.try_emplace(input.first);
             if (is_new) now->second = content_stamp(input.first);
             return !input.second.empty() && now->second == input.second;
           });
  }

  void take_up_stored() {
    std::erase_if(pending_, [&](std::size_t run) {
      if (!exists(files_[run])) return false;
      const auto record = options_.resume ? load_record(files_[run]) : std::nullopt;
      if (record && is_current(*record)) {
        finish(run, *record);
        return true;
      }
      std::filesystem::remove(files_[run]);
      return false;
    });
  }

  // Nothing can be done after `kill -9`, so checkpoints also come now and then, though not so
  // often that they take much of the time.
  void attend(const HeldSignals& signals) {
    const BatchClock::time_point start = BatchClock::now();
    const bool is_cancelled = program_context().is_cancelled();
    if (checkpoint_ && finished_ != saved_ &&
        (is_cancelled || signals.interrupted() || start >= next_checkpoint_)) {
      checkpoint_(records_);
      saved_ = finished_;
      next_checkpoint_ = start + kCheckpointInterval + 20 * (BatchClock::now() - start);
    }
    if (is_cancelled) throw Cancelled();
    if (!signals.interrupted()) return;
    const auto hidden = hide_status_line();
    fmt::print(stderr, "flitcube: interrupted after {} of {} runs{}{}\n", finished_, runs_.size(),
               options_.slurm ? ", though any on Slurm go on" : "",
               options_.resume ? "; the same command resumes" : "");
    // Unwinding stops the runs, and lets the signal through.
    throw InputError("interrupted");
  }

  void run_here(const HeldSignals& signals) {
    const unsigned jobs =
        std::min(options_.jobs != 0 ? options_.jobs : usable_processors(), kMaxParallelRuns);
    // Fewer runs than jobs share the processors that would stand idle.
    const unsigned threads = std::max<std::size_t>(
        1, std::min(jobs, usable_processors()) / std::max<std::size_t>(pending_.size(), 1));
    std::list<std::pair<std::size_t, RunProcess>> running;
    for (std::size_t started = 0; started < pending_.size() || !running.empty();) {
      for (; started < pending_.size() && running.size() < jobs; ++started) {
        const Run& run = runs_[pending_[started]];
        running.emplace_back(
            std::piecewise_construct, std::tuple(pending_[started]),
            std::forward_as_tuple(run.arguments, run.input ? run.input() : "", threads));
      }
      // In a process with other threads, one of those may get the signal of a child's end.
      signals.sleep(kAskingInterval);
      for (auto entry = running.begin(); entry != running.end();) {
        if (!entry->second.has_ended()) {
          ++entry;
          continue;
        }
        const RunRecord record = entry->second.wait();
        // Ctrl-C reaches the runs too, which is no crash of theirs.
        if (record.has_result() || !signals.interrupted()) {
          if (options_.resume) save_record(files_[entry->first], record);
          finish(entry->first, record);
        }
        entry = running.erase(entry);
      }
      attend(signals);
    }
  }

  void collect_from_slurm() {
    std::erase_if(pending_, [&](std::size_t run) {
      const auto record = exists(files_[run]) ? load_record(files_[run]) : std::nullopt;
      if (record) finish(run, *record);
      return record.has_value();
    });
  }

  void await_array(const HeldSignals& signals, void (Batch::*collect)()) {
    await_slurm(folder_, [&](std::chrono::milliseconds pause) {
      const BatchClock::time_point end = BatchClock::now() + pause;
      while (!signals.interrupted() && BatchClock::now() < end) {
        signals.sleep(std::chrono::milliseconds(250));
      }
      (this->*collect)();
      attend(signals);
    });
    (this->*collect)();
  }

  void run_on_slurm(const HeldSignals& signals) {
    // An array outlives the command that submitted it, and its work counts.
    await_array(signals, &Batch::take_up_stored);
    std::vector<SlurmRun> array;
    for (const std::size_t run : pending_) array.push_back({&runs_[run], files_[run]});
    if (!array.empty()) submit_to_slurm(array, folder_, options_.jobs);
    await_array(signals, &Batch::collect_from_slurm);
    const RunRecord lost{-1, {"Slurm ended its task early; see the logs in " + folder_.string()}};
    for (const std::size_t run : pending_) finish(run, lost);
    if (options_.resume) return;
    for (const std::filesystem::path& file : files_) std::filesystem::remove(file);
    std::error_code still_holds_logs;
    std::filesystem::remove(folder_, still_holds_logs);
  }

  const std::vector<Run>& runs_;
  const RunnerOptions& options_;
  const Checkpoint& checkpoint_;
  std::filesystem::path folder_;
  std::vector<std::filesystem::path> files_;
  std::vector<RunRecord> records_;
  std::vector<std::size_t> pending_;
  // Many runs share each input.
  InputStamps stamps_;
  std::size_t finished_ = 0;
  // How many had finished at the last checkpoint, if there was one.
  std::optional<std::size_t> saved_;
  BatchClock::time_point next_checkpoint_ = BatchClock::now() + kCheckpointInterval;
  WorkPhase phase_;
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

// The lock is on a file, since over NFS one on the folder would not reach other hosts.
FileLock lock_results(const std::filesystem::path& folder) {
  make_folder(folder);
  try {
    return FileLock(folder / ".lock", folder.string() +
                                          " is in use by another sweep or regression that is still "
                                          "running; wait for it, or give another --out");
  } catch (const std::filesystem::filesystem_error& error) {
    throw InputError(
        fmt::format("cannot write in {}: {}", folder.string(), error.code().message()));
  }
}

std::vector<RunRecord> run_all(const std::vector<Run>& runs, const RunnerOptions& options,
                               const std::string& label, const Checkpoint& checkpoint) {
  return Batch(runs, options, label, checkpoint).run();
}

}  // namespace flitcube
