#pragma once

#include "models/rtl/rtl_design.h"
#include "sw/topology/topology.h"

namespace flitcube {

// Each has a table of routes to all others.
inline constexpr NodeId kMaxExportedEndpoints = 1024;
inline constexpr NodeId kMaxExportedNodes = 4096;

// The two files that tell rtl/fabric what network to be: its package and its routes. Throws
// InputError past the limits, or if some route leaves a packet no room for payload.
SourceFiles network_rtl(const Topology& topology, const Config& config, const RtlDesign& design);

}  // namespace flitcube
