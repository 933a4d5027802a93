#pragma once

#include <optional>
#include <vector>

#include "tb/coverage/coverage.h"

namespace flitcube {

// A packet's way through one router. Cycles are those in which a flit left, or could have.
struct RouterVisit {
  NodeId node = 0;
  // Links; nothing for injection and ejection.
  std::optional<Port> from;
  std::optional<Port> to;
  // The input's number at an arbiter.
  unsigned input = 0;
  std::uint8_t vc = 0;
  std::uint32_t flits = 0;
  bool drops_a_flit = false;
  // From here on its head was surely at the front of its buffer, wanting the output.
  Cycle ready = 0;
  Cycle first = 0;
  Cycle last = 0;
};

std::vector<RouterVisit> visits_of(const ObservedRun& run);

}  // namespace flitcube
