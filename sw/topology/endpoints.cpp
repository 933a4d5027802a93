#include "sw/topology/endpoints.h"

#include <fmt/format.h>

#include "sw/base/input_error.h"

namespace flitcube {

void require_endpoint(const Topology& topology, NodeId node) {
  if (node < topology.endpoint_count()) return;
  if (node >= topology.node_count()) {
    throw InputError(fmt::format("{} has no node {}", topology.name(), node));
  }
  throw InputError(fmt::format(
      "node {} is a switch, which neither sends nor receives; the endpoints of {} are 0 to {}",
      node, topology.name(), topology.endpoint_count() - 1));
}

ChannelTable links_between_routers(const Topology& topology) {
  ChannelTable wiring(topology);
  for (NodeId node = 0; node < topology.endpoint_count(); ++node) {
    if (!topology.has_router(node)) wiring.disconnect({node, 0});
  }
  return wiring;
}

}  // namespace flitcube
