#include "app/prove/deadline.h"

#include <fmt/format.h>

#include "app/terminal/program_context.h"

namespace flitcube {

Deadline::Deadline(double seconds_from_now)
    : end_(std::chrono::steady_clock::now() + std::chrono::duration<double>(seconds_from_now)) {}

double Deadline::seconds_left() const {
  return std::chrono::duration<double>(end_ - std::chrono::steady_clock::now()).count();
}

ToolResult Deadline::run(const std::vector<std::string>& words,
                         const std::filesystem::path& folder) const {
  const double seconds = seconds_left();
  if (seconds <= 0) return {};
  // Rounded up: to `timeout`, 0 is no limit.
  std::vector<std::string> arguments{"--foreground", fmt::format("{:.3f}", seconds + 0.001)};
  arguments.insert(arguments.end(), words.begin(), words.end());
  return Tool("timeout", "coreutils", program_context()).run(arguments, folder);
}

}  // namespace flitcube
