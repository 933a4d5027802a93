#pragma once

#include "models/router/live_wires.h"
#include "sw/base/invariant.h"

namespace flitcube {

// One column of the crossbar: in each cycle it joins at most one buffer to its output.
class CrossbarColumn {
 public:
  // A flit that is not `valid` takes the column, and leaves its wires silent.
  void drive(const FlitWires& flit, FlitWires& wires) {
    invariant(!is_driven_, "an output takes one flit a cycle");
    wires = flit.valid ? flit : kNoFlit;
    is_driven_ = true;
  }

  // Ends the cycle.
  void release(FlitWires& wires) {
    if (!is_driven_) wires = kNoFlit;
    is_driven_ = false;
  }

 private:
  bool is_driven_ = false;
};

}  // namespace flitcube
