#pragma once

#include <vector>

#include "sw/topology/channel_table.h"

namespace flitcube {

// The width of the narrowest cut between two halves of the endpoints that a local search finds.
// `widths` is by channel, and the same in both directions. It stops once it has found `enough`.
double search_narrow_cut(const Topology& topology, const std::vector<double>& widths,
                         double enough);

}  // namespace flitcube
