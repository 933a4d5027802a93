#pragma once

#include "models/config/config.h"
#include "sw/topology/topology.h"

namespace flitcube {

// The injection channels that `node` has, and as many ejection channels. Those of an endpoint that
// is plugged into a switch are the two directions of its link.
inline unsigned interface_channels(const RouterConfig& config, const Topology& topology,
                                   NodeId node) {
  if (node >= topology.endpoint_count()) return 0;
  return topology.has_router(node) ? config.local_channels(topology.port_count()) : 1;
}

}  // namespace flitcube
