#pragma once

#include <cstdint>

#include "sw/base/types.h"

namespace flitcube {

// What a network interface knows of the queue of one of its injection channels.
struct SendQueue {
  // Of the packets whose heads have yet to leave, and of those whose heads have left.
  std::uint64_t waiting_flits = 0;
  std::uint64_t sent_flits = 0;
  // In all, in which a head could have left, had the channel never lacked a credit.
  Cycle stalled_cycles = 0;

  friend bool operator==(const SendQueue&, const SendQueue&) = default;
};

}  // namespace flitcube
