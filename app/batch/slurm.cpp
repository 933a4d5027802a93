#include "app/batch/slurm.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <thread>

#include "sw/base/files.h"
#include "sw/base/input_error.h"
#include "sw/base/text.h"

namespace flitcube {
namespace {

constexpr int kProgramNotFound = 127;

std::string array_name(const std::filesystem::path& folder) {
  return "flitcube-" + text_digest(std::filesystem::canonical(folder).string());
}

InputError slurm_error(const char* program, const ProgramResult& result) {
  if (result.status == kProgramNotFound) {
    return InputError(fmt::format("--slurm needs Slurm's {}, which is not in PATH", program));
  }
  return InputError(fmt::format("{} failed: {}", program, trimmed(result.err)));
}

// Slurm makes a log for each task, though few have anything to say.
void remove_task_files(const std::filesystem::path& folder) {
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    const std::filesystem::path& file = entry.path();
    const bool is_spent =
        file.extension() == ".task" || (file.extension() == ".log" && entry.file_size() == 0);
    if (is_spent && file.filename().string().starts_with("slurm-")) std::filesystem::remove(file);
  }
}

}  // namespace

void submit_to_slurm(const std::vector<SlurmRun>& runs, const std::filesystem::path& folder,
                     unsigned jobs) {
  const std::size_t tasks = std::min<std::size_t>(runs.size(), kMaxSlurmTasks);
  for (std::size_t task = 0; task < tasks; ++task) {
    Json list = Json::array();
    for (std::size_t run = task; run < runs.size(); run += tasks) {
      list.push_back({{"arguments", runs[run].arguments}, {"record", runs[run].record.string()}});
    }
    write_file(folder / fmt::format("slurm-{}.task", task), json_text(list));
  }
  // Only the paths of the program, the folder and the working directory meet a shell.
  const std::string script =
      fmt::format("cd {} && exec {}\"$SLURM_ARRAY_TASK_ID\".task",
                  shell_line({std::filesystem::current_path()}),
                  shell_line({own_program(), "--slurm-task", folder / "slurm-"}));
  const std::string limit = jobs != 0 ? fmt::format("%{}", jobs) : "";
  const ProgramResult result =
      Process({"sbatch", "--job-name=" + array_name(folder), "--output=slurm-%A-%a.log",
               fmt::format("--array=0-{}{}", tasks - 1, limit), "--wrap=" + script},
              folder)
          .wait();
  if (result.status != 0) throw slurm_error("sbatch", result);
}

void await_slurm(const std::filesystem::path& folder, const std::function<void()>& on_poll) {
  constexpr int kMaxFailedPolls = 5;
  constexpr std::chrono::milliseconds kLongestPause(15'000);
  std::chrono::milliseconds pause(250);
  for (int failed_polls = 0;; pause = std::min(pause * 9 / 8, kLongestPause)) {
    const ProgramResult queue =
        Process({"squeue", "--me", "--noheader", "--format=%i", "--name=" + array_name(folder)})
            .wait();
    failed_polls = queue.status == 0 ? 0 : failed_polls + 1;
    if (queue.status == kProgramNotFound || failed_polls == kMaxFailedPolls) {
      throw slurm_error("squeue", queue);
    }
    if (queue.status == 0 && queue.out.empty()) break;
    on_poll();
    std::this_thread::sleep_for(pause);
  }
  remove_task_files(folder);
}

void run_slurm_task(const std::filesystem::path& file) {
  constexpr std::uint64_t kMaxBytes = 1 << 28;
  for (const Json& run : parse_json(read_file(file, kMaxBytes), file)) {
    const RunRecord record = record_of(Process(json_command(run.at("arguments"))).wait());
    save_record(run.at("record").get<std::string>(), record);
  }
}

}  // namespace flitcube
