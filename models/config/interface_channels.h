#pragma once

#include "models/config/config.h"
#include "sw/topology/topology.h"

namespace flitcube {

// The router that `node` has, if any. A switch has no local channels.
inline RouterConfig router_at(const Topology& topology, NodeId node, RouterConfig config) {
  if (node >= topology.endpoint_count()) config.ports = Ports::kNone;
  return config;
}

// The injection channels that `node` has, and as many ejection channels. Those of an endpoint that
// is plugged into a switch are the two directions of its link.
inline unsigned interface_channels(const RouterConfig& config, const Topology& topology,
                                   NodeId node) {
  if (node >= topology.endpoint_count()) return 0;
  return topology.has_router(node) ? config.local_channels(topology.port_count()) : 1;
}

}  // namespace flitcube
