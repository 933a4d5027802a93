#pragma once

#include "models/pins/harness.h"
#include "models/pins/router_pins.h"

namespace flitcube {

// A module behind a clock gate. It has no process of its own: that of its ClockDomain gives it the
// edges that matter to it. It reaches the signals on its ports through its harness.
class GatedModule : public RouterPins {
 public:
  using RouterPins::RouterPins;

  virtual void on_clock(Harness& harness) = 0;
  virtual void on_reset(Harness& /*harness*/) {}
  // Its outputs are silent, and an edge would change nothing unless an input is live.
  virtual bool is_idle() const = 0;
};

}  // namespace flitcube
