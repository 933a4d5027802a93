#pragma once

#include "models/router/wires.h"
#include "sw/base/invariant.h"

namespace flitcube {

// One column of the crossbar: in each cycle it joins at most one buffer to its output.
class CrossbarColumn {
 public:
  void drive(const FlitWires& flit) {
    invariant(!is_driven_, "an output takes one flit a cycle");
    flit_ = flit;
    is_driven_ = true;
  }

  // The flit that crosses in this cycle, which ends with this call. Not `valid` if there is none.
  FlitWires take() {
    const bool crosses = is_driven_ && flit_.valid;
    is_driven_ = false;
    return crosses ? flit_ : FlitWires{};
  }

 private:
  FlitWires flit_;
  bool is_driven_ = false;
};

}  // namespace flitcube
