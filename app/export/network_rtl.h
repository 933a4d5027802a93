#pragma once

#include <string>

#include "models/rtl/rtl_design.h"
#include "sw/topology/topology.h"

namespace flitcube {

// Each has a table of routes to all others.
inline constexpr NodeId kMaxExportedEndpoints = 1024;
inline constexpr NodeId kMaxExportedNodes = 4096;

// What stands on the raw fabric: AXI4-Stream ports, or the DMAs and registers of rtl/node.
enum class ExportedNodes : std::uint8_t { kStreams, kDma };

// What tells rtl/fabric which network to be.
struct NetworkRtl {
  // Its package and its routes.
  SourceFiles files;
  // The sizes of its ports, in Markdown.
  std::string readme_table;
  // Of a packet; 0 if there is no limit.
  unsigned max_beats = 0;
  bool streams_multicast = false;
  unsigned locals = 1;
  std::size_t most_hops = 0;
};

// With `adapts`, nodes also hold adaptive headers. Throws InputError past the limits, if those are
// not safe, or if some route leaves a packet no room for payload.
NetworkRtl network_rtl(const Topology& topology, const Config& config, const RtlDesign& design,
                       bool adapts, ExportedNodes nodes);

}  // namespace flitcube
