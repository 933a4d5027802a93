#pragma once

#include <string>

#include "sw/topology/topology.h"

namespace flitcube {

// The working links as an undirected Graphviz graph. Nodes are their numbers; on a hypercube or BH
// their labels add the address, and each level of a BH is one rank. Switches are boxes.
std::string dot_text(const Topology& topology);

}  // namespace flitcube
