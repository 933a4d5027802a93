#pragma once

#include <vector>

#include "sw/topology/channel_table.h"
#include "sw/topology/make_topology.h"

namespace flitcube {

// The largest g for which the first node of every pair can send g units of flow, and the second
// take g, when a channel carries one. Any sender may feed any taker, so no set of channel-disjoint
// paths has more than g for each pair, and it may have to do with fewer. `pairs` is not empty.
//
// From 0-1:****** to 1-2:****** on BH(3,3,4), g is 4. But the rotation of addresses sends 32 images
// over a set of 96 channels, which allows only 3.
double flow_bound(const ChannelTable& wiring, const std::vector<Edge>& pairs);

// The same if each channel carries its rate, rounded up to a multiple of 1/720,720, but no more
// than the fastest path between a pair does.
double flow_bound(const ChannelTable& wiring, const std::vector<Edge>& pairs,
                  const std::vector<double>& rates);

// The rounds that a move with this bound needs.
unsigned fewest_rounds(double bound);

}  // namespace flitcube
