#pragma once

#include <vector>

#include "sw/topology/channel_table.h"

namespace flitcube {

// One class of virtual channel of one channel.
struct RouteLane {
  ChannelId channel = 0;
  NodeId from = 0;
  NodeId to = 0;
  Hop hop;
  // To or from a node with no other link. No route has a choice about it.
  bool is_stub = false;
};

// Routes that take lanes only in one order cannot wait for each other in a circle.
using LaneOrder = std::vector<RouteLane>;

// The dimension of each channel, as find_dimensions() gives it once the stubs are cut off. So a
// torus with several endpoints on each router is still a torus.
std::vector<unsigned> dimensions_without_stubs(const ChannelTable& wiring);

// Dimension by dimension, and within each class by class, a route may climb towards `root` and then
// descend. A second class thus buys one turn that up*/down* routing forbids, which is all that a
// ring needs, or any graph of diameter 3. With one class, hops are of class kAny.
LaneOrder lane_order(const ChannelTable& wiring, const std::vector<unsigned>& dimensions,
                     NodeId root, unsigned classes);

}  // namespace flitcube
