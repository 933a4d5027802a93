#pragma once

#include <vector>

#include "sw/planner/fractional_flow.h"

namespace flitcube {

// One of a pair's paths, in one round.
struct Turn {
  const RatedPath* path = nullptr;
  unsigned round = 0;
};

// For each pair, turns on the paths of `flow`, such that no two of a round share a channel, and the
// least sum of rates that a pair has is as large as it finds. Empty if some pair would have none.
std::vector<std::vector<Turn>> pack_rounds(const FractionalFlow& flow, unsigned rounds);

}  // namespace flitcube
