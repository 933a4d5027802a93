#pragma once

#include <vector>

#include "models/router/wires.h"
#include "sw/base/types.h"

namespace flitcube {

// The wires that go into a router, or come out of it, on one channel in one cycle.
struct PinSample {
  Cycle cycle = 0;
  NodeId node = 0;
  unsigned channel = 0;
  FlitWires flit;
  CreditWires back;
};

// Every router's pins, by cycle, wherever they are not silent.
struct PinTrace {
  static constexpr std::size_t kMaxSamples = 2'000'000;

  std::vector<PinSample> inputs;
  std::vector<PinSample> outputs;
  bool is_truncated = false;

  void add(std::vector<PinSample>& side, const PinSample& sample) {
    if (!sample.flit.valid && sample.back == CreditWires{}) return;
    is_truncated = is_truncated || side.size() == kMaxSamples;
    if (!is_truncated) side.push_back(sample);
  }
};

}  // namespace flitcube
