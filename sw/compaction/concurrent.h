#pragma once

#include "sw/compaction/compaction_network.h"
#include "sw/compaction/targets.h"
#include "sw/planner/send_timing.h"

namespace flitcube {

struct ConcurrentPlan {
  PlannedMove move;
  // By then every image is in its place.
  Cycle cycles_at_most = 0;
};

// Moves all jobs in one phase, with no channel booked by two sends at once. Unless `splits_images`,
// each image is one send over one route.
ConcurrentPlan plan_concurrent(const CompactionNetwork& network, const Layout& layout,
                               const Targets& targets, const SendTiming& timing,
                               bool splits_images);

}  // namespace flitcube
