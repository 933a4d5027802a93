#pragma once

#include <cstddef>
#include <utility>
#include <vector>

namespace flitcube {

// Delays a value by a number of cycles, which may be 0.
template <typename Value>
class Pipeline {
 public:
  explicit Pipeline(unsigned cycles) : registers_(cycles) {}

  // Call once a cycle. Returns what entered that many cycles ago.
  Value shift(const Value& entering) {
    if (registers_.empty()) return entering;
    oldest_ = (oldest_ + 1) % registers_.size();
    return std::exchange(registers_[oldest_], entering);
  }

 private:
  std::vector<Value> registers_;
  std::size_t oldest_ = 0;
};

}  // namespace flitcube
