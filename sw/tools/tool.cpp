#include "sw/tools/tool.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "sw/base/input_error.h"
#include "sw/tools/process.h"

namespace flitcube {
namespace {

constexpr int kErrorLines = 12;

std::filesystem::path find_program(const std::string& program) {
  const char* variable = std::getenv("PATH");
  std::istringstream folders(variable != nullptr ? variable : "");
  for (std::string folder; std::getline(folders, folder, ':');) {
    const auto candidate = std::filesystem::path(folder) / program;
    if (access(candidate.c_str(), X_OK) == 0 && std::filesystem::is_regular_file(candidate)) {
      return std::filesystem::absolute(candidate);
    }
  }
  return {};
}

}  // namespace

Tool::Tool(const std::string& program, const std::string& package, const Context& context)
    : path_(find_program(program)), context_(&context) {
  if (path_.empty()) {
    throw InputError(fmt::format(
        "this needs {}, which is not on the PATH; install it (on Debian: apt-get install {})",
        program, package));
  }
  context.on_input(path_);
}

std::string Tool::identity() const {
  return fmt::format("{} {} {}\n", std::filesystem::canonical(path_).string(),
                     std::filesystem::file_size(path_),
                     std::filesystem::last_write_time(path_).time_since_epoch().count());
}

ToolResult Tool::run(const std::vector<std::string>& arguments, const std::filesystem::path& folder,
                     const std::vector<std::string>& variables) const {
  std::vector<std::string> words = variables;
  if (!words.empty()) words.insert(words.begin(), "/usr/bin/env");
  words.push_back(path_.string());
  words.insert(words.end(), arguments.begin(), arguments.end());
  const ProgramResult result = Process(words, folder).wait(*context_);
  return {result.status == 0, result.out + result.err};
}

std::string Tool::run_or_throw(const std::vector<std::string>& arguments,
                               const std::filesystem::path& folder,
                               const std::string& failure) const {
  const ToolResult result = run(arguments, folder);
  if (!result.ok) throw InputError(failure + ':' + first_errors(result.output));
  return result.output;
}

std::string first_errors(const std::string& output) {
  std::size_t start = std::min({output.find("%Error"), output.find("ERROR"), output.find("error")});
  start = start == std::string::npos ? 0 : output.rfind('\n', start) + 1;
  std::istringstream lines(output.substr(start));
  std::string excerpt;
  std::string line;
  for (int count = 0; count < kErrorLines && std::getline(lines, line); ++count) {
    excerpt += "\n  " + line;
  }
  return excerpt.empty() ? " the tool ended without a word; it may have run out of memory"
                         : excerpt;
}

}  // namespace flitcube
