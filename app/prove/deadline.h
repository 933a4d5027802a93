#pragma once

#include <chrono>
#include <filesystem>
#include <string>
#include <vector>

#include "sw/tools/tool.h"

namespace flitcube {

// A time by the wall clock at which work stops.
class Deadline {
 public:
  explicit Deadline(double seconds_from_now);

  double seconds_left() const;
  bool has_passed() const { return seconds_left() <= 0; }
  // An earlier one, which leaves the rest of the time for other work.
  Deadline share(double fraction) const { return Deadline(fraction * seconds_left()); }

  // Runs a program of the PATH, and ends it if it is still running by then.
  ToolResult run(const std::vector<std::string>& words, const std::filesystem::path& folder) const;

 private:
  std::chrono::time_point<std::chrono::steady_clock, std::chrono::duration<double>> end_;
};

}  // namespace flitcube
