#pragma once

#include <string>

#include "models/config/config.h"
#include "models/sources/source_files.h"
#include "sw/topology/topology.h"

namespace flitcube {

// What tells rtl/node which node to be.
struct NodeRtl {
  // Its package, and its registers.
  SourceFiles files;
  // Rows for the README's table of sizes.
  std::string readme_rows;
  unsigned line_bytes = 0;
  // Its memory port carries all that the model's node can move in a cycle.
  bool keeps_up = true;
};

// `locals` and `most_hops` are those of the network's package and routes.
NodeRtl node_rtl(const Topology& topology, const Config& config, unsigned locals,
                 std::size_t most_hops);

}  // namespace flitcube
