#pragma once

#include <utility>
#include <vector>

#include "models/router/live_wires.h"

namespace flitcube {

// Delays a value by a number of cycles, which may be 0.
template <typename Value>
class Pipeline {
 public:
  explicit Pipeline(unsigned cycles) : registers_(cycles) {}

  // Call one of these once a cycle, unless it is empty and nothing enters. This one replaces
  // `wires` with what entered that many cycles ago.
  void delay(Value& wires) {
    if (registers_.empty()) return;
    if (is_live(wires)) {
      cycles_until_empty_ = registers_.size();
    } else if (cycles_until_empty_ > 0) {
      --cycles_until_empty_;
    }
    if (++oldest_ == registers_.size()) oldest_ = 0;
    std::swap(registers_[oldest_], wires);
  }
  Value shift(Value entering) {
    delay(entering);
    return entering;
  }

  bool is_empty() const { return cycles_until_empty_ == 0; }

 private:
  std::vector<Value> registers_;
  unsigned oldest_ = 0;
  unsigned cycles_until_empty_ = 0;
};

}  // namespace flitcube
