#pragma once

#include <functional>
#include <optional>

#include "models/monitor/violation.h"
#include "models/router/wires.h"

namespace flitcube {

// Gives a router one clock edge with these inputs, and puts its outputs beside them.
using ClockAlone = std::function<void(RouterWires&)>;

// A credit counter that has leaked breaks no rule on the pins, and only makes its router slower. So
// this counts the credits. It offers each virtual channel of each output a flit more than a buffer,
// returns no credit, and expects exactly a buffer. These cycles count nowhere, and are in no
// waveform. The router must be empty, and is of no use afterwards. `end` is the cycle at which its
// run ended.
std::optional<Violation> audit_router(const RouterConfig& config, unsigned links, Cycle timeout,
                                      Cycle end, const ClockAlone& clock);

}  // namespace flitcube
