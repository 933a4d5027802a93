#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/io/json.h"
#include "sw/host/process.h"
#include "sw/host/shell_line.h"

namespace flitcube {

// What follows `flitcube` on a command line.
using Arguments = std::vector<std::string>;

// What is kept of one `flitcube ... --json`.
struct RunRecord {
  int status = 0;
  // The failed checks, or why there is no result.
  std::vector<std::string> failures;
  // The single values of the JSON, under dotted keys such as `latency.mean`.
  Json fields = Json::object();

  bool has_result() const { return !fields.empty(); }
  std::string error() const;
};

// The running program.
std::string own_program();
// The whole command line of a run.
std::vector<std::string> json_command(const Arguments& arguments);

RunRecord record_of(const ProgramResult& result);
void save_record(const std::filesystem::path& file, const RunRecord& record);
// Nothing if the file is missing or damaged.
std::optional<RunRecord> load_record(const std::filesystem::path& file);

// Names a run: it changes with the arguments, the program, and the files that the arguments name.
std::string run_name(const Arguments& arguments);
// Sixteen hexadecimal digits.
std::string text_digest(std::string_view text);

}  // namespace flitcube
