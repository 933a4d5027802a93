#pragma once

#include "sw/compaction/compaction_network.h"
#include "sw/compaction/targets.h"

// Loads are the bytes that some channel must carry, however the images are routed. A channel of
// half the rate counts as half a channel. No schedule moves the jobs to the same targets in less
// time than such a load takes. It leaves out headers and the time on the way, and looks at few
// cuts, so it is loose for small images and short packets.
namespace flitcube {

// For a job that has the network to itself: the channels out of its nodes and its partition, and
// into those of its target.
double load_alone(const CompactionNetwork& network, const Job& job, const Partition& target);

// The larger of: any job's load_alone(); and the bytes that cross an address bit or a level
// boundary in one direction, shared among the channels that do.
double cut_load(const CompactionNetwork& network, const Layout& layout, const Targets& targets);

}  // namespace flitcube
