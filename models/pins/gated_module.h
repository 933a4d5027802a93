#pragma once

#include "models/pins/gated_block.h"
#include "models/pins/router_pins.h"

namespace flitcube {

// A gated block that can have SystemC ports on its signals, as a router can.
class GatedModule : public RouterPins, public GatedBlock {
 public:
  using RouterPins::RouterPins;
};

}  // namespace flitcube
