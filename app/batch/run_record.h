#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "app/io/json.h"
#include "app/terminal/program_context.h"
#include "sw/tools/own_program.h"
#include "sw/tools/process.h"
#include "sw/tools/shell_line.h"

namespace flitcube {

// What follows `flitcube` on a command line.
using Arguments = std::vector<std::string>;

struct Run {
  Arguments arguments;
  // If set, makes what the run reads from /dev/stdin, so that no file need hold it.
  std::function<std::string()> input;
};

// Ends the arguments, with the number of threads that the run may take. It makes the run print two
// more lines of JSON: the stamps of its inputs, and the declarations of its figures.
inline constexpr const char* kInBatchOption = "--in-batch";

// Those that this process may run on.
unsigned usable_processors();

// What is kept of one `flitcube ... --json`.
struct RunRecord {
  int status = 0;
  // The failed checks, or why there is no result.
  std::vector<std::string> failures;
  // The single values of the JSON, under dotted keys such as `latency.mean`.
  Json fields = Json::object();
  std::vector<std::string> notices;
  InputStamps inputs;
  double seconds = 0;
  // Outcome::declarations, as text: most runs of a batch have the same.
  std::string declarations;

  bool has_result() const { return !fields.empty(); }
  bool has_ended() const { return has_result() || !failures.empty(); }
  std::string error() const;
};

// A run in a process of its own, which reads `input` from /dev/stdin.
class RunProcess {
 public:
  explicit RunProcess(const Arguments& arguments, std::string_view input = {},
                      unsigned threads = usable_processors());

  bool has_ended() const { return process_.has_ended(); }
  RunRecord wait();

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  Process process_;
};

RunRecord record_of(const ProgramResult& result);
void save_record(const std::filesystem::path& file, const RunRecord& record);
// Nothing if the file is missing or damaged.
std::optional<RunRecord> load_record(const std::filesystem::path& file);

// Names a run: it changes with the arguments and with the program.
std::string run_name(const Arguments& arguments);

}  // namespace flitcube
