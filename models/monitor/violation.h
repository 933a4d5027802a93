#pragma once

#include <cstdint>
#include <string>

#include "sw/topology/topology.h"

namespace flitcube {

enum class Side : std::uint8_t { kInput, kOutput };

// A breach of the protocol, at one channel of a router.
struct Violation {
  Side side = Side::kInput;
  unsigned channel = 0;
  // The first in which the pins show it.
  Cycle cycle = 0;
  std::string text;
};

// Such as "output link 2" or "injection 0".
std::string port_name(Side side, unsigned channel, unsigned links);

// Such as "node 5, output link 2 (5->1), cycle 312: ...".
std::string describe(const Violation& violation, const Topology& topology, NodeId node);

}  // namespace flitcube
