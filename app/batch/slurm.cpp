#include "app/batch/slurm.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <initializer_list>

#include "sw/base/digest.h"
#include "sw/base/files.h"
#include "sw/base/input_error.h"
#include "sw/base/text.h"

namespace flitcube {
namespace {

constexpr int kProgramNotFound = 127;
// Holds `ID` or `ID;CLUSTER` for as long as the array may be in the queue.
constexpr const char* kArrayFile = "slurm-array.id";

std::string array_name(const std::filesystem::path& folder) {
  return "flitcube-" + text_digest(std::filesystem::canonical(folder).string());
}

InputError slurm_error(const char* program, const ProgramResult& result) {
  if (result.status == kProgramNotFound) {
    return InputError(fmt::format("--slurm needs Slurm's {}, which is not in PATH", program));
  }
  return InputError(fmt::format("{} failed: {}", program, trimmed(result.err)));
}

bool complains_of(const ProgramResult& result, std::string_view words) {
  return lower_case(result.err).find(words) != std::string::npos;
}

// A limit on waiting jobs, of a user, an account, a group or a QOS, shows only when it is met.
bool is_refused_for_its_size(const ProgramResult& result) {
  const auto says_any = [&](std::initializer_list<std::string_view> phrases) {
    return std::ranges::any_of(phrases,
                               [&](std::string_view words) { return complains_of(result, words); });
  };
  if (says_any({"job array", "submitjob", "temporarily unavailable"})) return true;
  // Slurm says this for limits of every kind, and only some sites name the one that was met.
  return says_any({"job submit limit"}) && !says_any({"error: assoc", "error: qos", "error: max"});
}

bool is_slurm_id(std::string_view word) {
  return !word.empty() && word.find_first_not_of("0123456789") == std::string_view::npos;
}

// Slurm makes a log for each task, though few have anything to say.
void remove_task_files(const std::filesystem::path& folder) {
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    const std::filesystem::path& file = entry.path();
    if (!file.filename().string().starts_with("slurm-")) continue;
    if (file.extension() != ".log" || entry.file_size() == 0) std::filesystem::remove(file);
  }
}

// What the site's configuration allows, as far as scontrol tells.
std::size_t most_array_tasks() {
  const std::string config = lower_case(Process({"scontrol", "show", "config"}).wait().out);
  const std::vector<std::string_view> words = split(config, " \t\n=,");
  std::size_t most = kMaxSlurmTasks;
  for (std::size_t at = 1; at < words.size(); ++at) {
    if (words[at - 1] != "maxarraysize" && words[at - 1] != "max_array_tasks") continue;
    std::size_t limit = most;
    std::from_chars(words[at].data(), words[at].data() + words[at].size(), limit);
    if (limit == 0) throw InputError("--slurm needs job arrays, which this cluster has turned off");
    most = std::min(most, limit);
  }
  return most;
}

void write_task_files(const std::vector<SlurmRun>& runs, std::size_t tasks,
                      const std::filesystem::path& folder) {
  for (std::size_t task = 0; task < tasks; ++task) {
    Json list = Json::array();
    for (std::size_t index = task; index < runs.size(); index += tasks) {
      const Run& run = *runs[index].run;
      list.push_back({{"arguments", run.arguments},
                      {"input", run.input ? run.input() : ""},
                      {"record", runs[index].record.string()}});
    }
    write_file(folder / fmt::format("slurm-{}.task", task), json_text(list));
  }
}

ProgramResult submit_array(std::size_t tasks, const std::filesystem::path& folder, unsigned jobs) {
  // Only the paths of the program, the folder and the working directory meet a shell.
  const std::string script =
      fmt::format("cd {} && exec {}\"$SLURM_ARRAY_TASK_ID\".task",
                  shell_line({std::filesystem::current_path()}),
                  shell_line({own_program(), "--slurm-task", folder / "slurm-"}));
  const std::string limit = jobs != 0 ? fmt::format("%{}", jobs) : "";
  return Process({"sbatch", "--parsable", "--job-name=" + array_name(folder),
                  "--output=slurm-%A-%a.log", fmt::format("--array=0-{}{}", tasks - 1, limit),
                  "--wrap=" + script},
                 folder)
      .wait();
}

// A site's wrapper may greet the user first. Empty if no line is `ID` or `ID;CLUSTER`.
std::vector<std::string_view> id_and_cluster(std::string_view printed) {
  for (const std::string_view line : split(printed, "\n")) {
    std::vector<std::string_view> words = split(line, ";");
    if (!words.empty() && is_slurm_id(words[0])) return words;
  }
  return {};
}

// These are the user's taste in listings, and would hide tasks that wait or show those that ended.
void forget_squeue_variables() {
  std::vector<std::string> names;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (text.starts_with("SQUEUE_")) names.emplace_back(text.substr(0, text.find('=')));
  }
  for (const std::string& name : names) unsetenv(name.c_str());
}

// Empty if no array is on record. The name guards against an old id that has been given out again.
std::vector<std::string> squeue_command(const std::filesystem::path& folder) {
  if (!exists(folder / kArrayFile)) return {};
  const std::string stored = read_file(folder / kArrayFile, 1 << 20, kNoContext);
  const std::vector<std::string_view> array = id_and_cluster(stored);
  if (array.empty()) return {};
  std::vector<std::string> words{"squeue",
                                 "--noheader",
                                 "--all",
                                 "--format=%i",
                                 fmt::format("--jobs={}", array[0]),
                                 "--name=" + array_name(folder)};
  if (array.size() > 1) words.push_back(fmt::format("--clusters={}", array[1]));
  return words;
}

// Even --noheader leaves a line that names the cluster.
bool lists_a_task(const ProgramResult& queue) {
  return std::ranges::any_of(split(queue.out, "\n"),
                             [](std::string_view line) { return !line.starts_with("CLUSTER:"); });
}

}  // namespace

void submit_to_slurm(const std::vector<SlurmRun>& runs, const std::filesystem::path& folder,
                     unsigned jobs) {
  for (std::size_t tasks = std::min(runs.size(), most_array_tasks());; tasks /= 2) {
    write_task_files(runs, tasks, folder);
    const ProgramResult result = submit_array(tasks, folder, jobs);
    if (result.status == 0) {
      if (id_and_cluster(result.out).empty()) {
        throw InputError("sbatch --parsable gave no job id, but " + excerpt(result.out));
      }
      return write_file(folder / kArrayFile, result.out);
    }
    remove_task_files(folder);
    if (!is_refused_for_its_size(result) || tasks == 1) throw slurm_error("sbatch", result);
  }
}

void await_slurm(const std::filesystem::path& folder,
                 const std::function<void(std::chrono::milliseconds)>& rest) {
  constexpr int kMaxFailedPolls = 5;
  constexpr std::chrono::milliseconds kLongestPause(15'000);
  forget_squeue_variables();
  const std::vector<std::string> squeue = squeue_command(folder);
  std::chrono::milliseconds pause(250);
  for (int failed_polls = 0; !squeue.empty(); pause = std::min(pause * 9 / 8, kLongestPause)) {
    const ProgramResult queue = Process(squeue).wait();
    // Slurm forgets a job a few minutes after its end.
    if (queue.status == 0 ? !lists_a_task(queue) : complains_of(queue, "invalid job id")) break;
    failed_polls = queue.status == 0 ? 0 : failed_polls + 1;
    if (queue.status == kProgramNotFound || failed_polls == kMaxFailedPolls) {
      throw slurm_error("squeue", queue);
    }
    rest(pause);
  }
  remove_task_files(folder);
}

void run_slurm_task(const std::filesystem::path& file) {
  for (const Json& run : parse_json(read_file(file, UINT64_MAX, kNoContext), file)) {
    const RunRecord record =
        RunProcess(run.at("arguments"), run.at("input").get<std::string>()).wait();
    save_record(run.at("record").get<std::string>(), record);
  }
}

}  // namespace flitcube
