#pragma once

#include "models/router/flit_width.h"
#include "models/router/live_wires.h"
#include "sw/base/invariant.h"

namespace flitcube {

// One column of the crossbar: in each cycle it joins at most one buffer to its output.
class CrossbarColumn {
 public:
  explicit CrossbarColumn(FlitWidth width) : width_(width) {}

  void drive(const FlitWires& flit, FlitWires& wires) {
    invariant(!is_driven_, "an output takes one flit a cycle");
    width_.copy(flit, wires);
    is_driven_ = true;
  }

  // Ends the cycle. A flit that is not `valid` has taken the column, and leaves its wires silent.
  void release(FlitWires& wires) {
    if (!is_driven_ || !wires.valid) width_.copy(kNoFlit, wires);
    is_driven_ = false;
  }

 private:
  FlitWidth width_;
  bool is_driven_ = false;
};

}  // namespace flitcube
