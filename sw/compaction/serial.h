#pragma once

#include <vector>

#include "sw/base/context.h"
#include "sw/compaction/occupancy.h"
#include "sw/compaction/targets.h"
#include "sw/planner/send_timing.h"

namespace flitcube {

// The jobs that move, largest first, except that each waits for those on its target. Only where
// jobs wait for each other in a cycle does one go early, into spare buffers.
std::vector<JobIndex> serial_order(const Geometry& geometry, const Layout& layout,
                                   const Targets& targets);

// One job after another, in that order.
Schedule plan_serial(const Topology& topology, const Layout& layout, const Targets& targets,
                     Strategy strategy, const SendTiming& timing,
                     const Context& context = kNoContext);

}  // namespace flitcube
