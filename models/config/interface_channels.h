#pragma once

#include "models/config/wiring_of.h"

namespace flitcube {

inline unsigned interface_channels(const RouterConfig& config, const Topology& topology,
                                   NodeId node) {
  return wiring_of(topology, {config}).interface_channels(node);
}

}  // namespace flitcube
