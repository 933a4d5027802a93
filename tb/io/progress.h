#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace flitcube {

// A bar on stderr, drawn only on a terminal and erased at the end. Cheap to update.
class Progress {
 public:
  Progress(std::string label, std::uint64_t total);
  ~Progress();
  void update(std::uint64_t done);

 private:
  std::string label_;
  std::uint64_t total_;
  std::uint64_t next_draw_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  bool drawn_ = false;
};

}  // namespace flitcube
