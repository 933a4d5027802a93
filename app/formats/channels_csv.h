#pragma once

#include <string>
#include <vector>

#include "models/fabric/observations.h"
#include "sw/topology/topology.h"

namespace flitcube {

// A row for each working link, and with `lists_locals` for each injection and ejection channel.
// `activity` is as Fabric gives it, and covers `cycles`.
std::string channels_csv(const Topology& topology, const std::vector<ChannelActivity>& activity,
                         Cycle cycles, bool lists_locals);

}  // namespace flitcube
