#pragma once

#include "models/pins/router_pins.h"
#include "models/router/live_wires.h"

namespace flitcube {

// A module behind a clock gate. It has no process of its own: that of its ClockDomain gives it the
// edges that matter to it.
class GatedModule : public RouterPins {
 public:
  using RouterPins::RouterPins;

  // The signals on its ports keep their values here, so these must never move.
  virtual RouterWires& wires() = 0;

  // Both return the outputs that they have set. `live` are the inputs that are.
  virtual WireSet on_clock(const WireSet& live) = 0;
  virtual WireSet on_reset() { return {}; }
  // Its outputs are silent, and an edge would change nothing unless an input is live.
  virtual bool is_idle() const = 0;
};

}  // namespace flitcube
