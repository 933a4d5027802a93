#pragma once

#include <vector>

#include "sw/base/types.h"

namespace flitcube {

// What a source learns of a packet that has arrived, as an acknowledgement would tell it.
struct Receipt {
  // `trip` cycles after the packet's arrival.
  Cycle known_from = 0;
  NodeId target = 0;
  std::vector<Hop> route;
  // The cycles that a head takes from the first router on, if nothing is in its way.
  Cycle trip = 0;
  // Those that this packet took from the source queue on, less what the flits behind a head need.
  Cycle cycles = 0;
};

}  // namespace flitcube
