#pragma once

#include <cstdint>
#include <string>

namespace flitcube {

// A bar on stderr, drawn only on a terminal and erased at the end. Cheap to update.
class Progress {
 public:
  Progress(std::string label, std::uint64_t total);
  ~Progress();
  void update(std::uint64_t done);
};

}  // namespace flitcube
