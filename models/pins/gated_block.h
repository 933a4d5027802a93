#pragma once

#include "models/router/live_wires.h"

namespace flitcube {

// Logic behind a clock gate. It has no process of its own: that of its ClockDomain gives it the
// edges that matter to it.
class GatedBlock {
 public:
  virtual ~GatedBlock() = default;

  // Its signals keep their values here, so these must never move.
  virtual RouterWires& wires() = 0;

  // Both return the outputs that they have set. `live` are the inputs that are.
  virtual WireSet on_clock(const WireSet& live) = 0;
  virtual WireSet on_reset() { return {}; }
  // Its outputs are silent, and an edge would change nothing unless an input is live.
  virtual bool is_idle() const = 0;
};

}  // namespace flitcube
