#pragma once

#include <string_view>

#include "sw/topology/topology.h"

namespace flitcube {

// Whether `text` is meant as `s0`, `s1` and so on.
bool names_switch(std::string_view text);

// A number of at most `max`, or a switch of `topology` as its graph file names it. Throws
// InputError.
NodeId parse_node(std::string_view text, std::string_view what, const Topology& topology,
                  NodeId max = kMaxNodes - 1);

}  // namespace flitcube
