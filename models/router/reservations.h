#pragma once

#include <algorithm>
#include <vector>

#include "models/router/wires.h"

namespace flitcube {

// Gathers, for each output, the virtual channels that heads have reserved there.
class Reservations {
 public:
  explicit Reservations(unsigned outputs) : reserved_(outputs) {}

  VcMask at(unsigned output) const { return reserved_[output]; }

  // At each clock edge: clear, and then add what each head has.
  void clear() {
    if (has_any_) std::ranges::fill(reserved_, 0);
    has_any_ = false;
  }
  void add(unsigned output, VcMask vcs) {
    if (vcs == 0) return;
    reserved_[output] |= vcs;
    has_any_ = true;
  }

 private:
  std::vector<VcMask> reserved_;
  bool has_any_ = false;
};

}  // namespace flitcube
