#pragma once

#include <vector>

#include "models/config/wiring_of.h"

namespace flitcube {

// What must be built for a network: the router of its endpoints, its switch, or both in that order.
inline std::vector<RouterConfig> router_kinds(const Topology& topology,
                                              const RouterConfig& router) {
  std::vector<RouterConfig> kinds;
  for (NodeId node = 0; node < topology.node_count(); ++node) {
    if (!topology.has_router(node)) continue;
    const RouterConfig kind = router_at(topology, node, router);
    if (kinds.empty() || kinds.back().ports != kind.ports) kinds.push_back(kind);
  }
  return kinds;
}

}  // namespace flitcube
