#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sw/base/context.h"
#include "sw/topology/channel_table.h"

namespace flitcube {

// By distance, from 0 to the largest.
using PairCounts = std::vector<std::uint64_t>;

// The pairs of one of `sources`, which may repeat, and a target that it reaches. `targets_at` has
// their number at each node.
PairCounts count_pairs_by_distance(const ChannelTable& wiring, std::span<const NodeId> sources,
                                   std::span<const NodeId> targets_at, WorkPhase& phase);

}  // namespace flitcube
