#pragma once

#include "sw/planner/distances.h"
#include "sw/planner/move_plan.h"

namespace flitcube {

// Replaces `plan`, which was made as if all links were alike, by a faster one for images of
// `bytes`, and gives it its bound. Some node moves, and `timing` has rates.
void adapt_to_links(const Topology& topology, const Distances& distances, const SendTiming& timing,
                    ByteCount bytes, MovePlan& plan);

}  // namespace flitcube
