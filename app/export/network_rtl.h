#pragma once

#include <string>

#include "models/rtl/rtl_design.h"
#include "sw/topology/topology.h"

namespace flitcube {

// Each has a table of routes to all others.
inline constexpr NodeId kMaxExportedEndpoints = 1024;
inline constexpr NodeId kMaxExportedNodes = 4096;

// What tells rtl/fabric which network to be.
struct NetworkRtl {
  // Its package and its routes.
  SourceFiles files;
  // The sizes of its ports, in Markdown.
  std::string readme_table;
  // Of a packet; 0 if there is no limit.
  unsigned max_beats = 0;
  bool streams_multicast = false;
};

// With `adapts`, nodes also hold adaptive headers. Throws InputError past the limits, if those are
// not safe, or if some route leaves a packet no room for payload.
NetworkRtl network_rtl(const Topology& topology, const Config& config, const RtlDesign& design,
                       bool adapts);

}  // namespace flitcube
