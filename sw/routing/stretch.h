#pragma once

#include "sw/routing/routing.h"

namespace flitcube {

// How much longer a policy's routes are than the shortest paths.
struct Stretch {
  // As a share of those paths' hops, over the pairs of endpoints.
  double extra_hops = 0;
  // There were too many pairs to follow them all.
  bool is_sample = false;
};

// Whether the network's own routes follow a rule that is known to give shortest ones.
bool is_routed_by_shortest_rule(const Topology& topology);

Stretch stretch_of(const Topology& topology, const Routing& routing);

}  // namespace flitcube
