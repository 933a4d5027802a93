#pragma once

#include <string>

#include "app/networks/file_graph.h"
#include "sw/topology/topology.h"

namespace flitcube {

// The working links as an undirected Graphviz graph. Nodes are their numbers; on a hypercube or BH
// their labels add the address, and each level of a BH is one rank. Switches are boxes.
std::string dot_text(const Topology& topology);

// Boxes are switches, as dot_text() draws them. Throws InputError, naming the file.
FileGraph read_dot(const std::string& name, const std::string& text);

}  // namespace flitcube
