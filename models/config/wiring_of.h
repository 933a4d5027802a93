#pragma once

#include "models/config/config.h"
#include "sw/topology/wiring.h"

namespace flitcube {

inline Wiring wiring_of(const Topology& topology, const Config& config) {
  return {topology, config.router.local_channels(topology.port_count()), config.link};
}

// The router that `node` has, if any. A switch has no local channels.
inline RouterConfig router_at(const Topology& topology, NodeId node, RouterConfig config) {
  if (node >= topology.endpoint_count()) config.ports = Ports::kNone;
  return config;
}

}  // namespace flitcube
