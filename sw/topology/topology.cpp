#include "sw/topology/topology.h"

#include <fmt/format.h>

#include "sw/base/input_error.h"
#include "sw/topology/port_between.h"

namespace flitcube {

Route Topology::route(NodeId source, NodeId target) const {
  Route hops;
  append_route(source, target, hops);
  return hops;
}

std::vector<NodeId> Topology::nodes_on(NodeId source, const Route& hops) const {
  std::vector<NodeId> nodes{source};
  for (const Hop hop : hops) nodes.push_back(reverse({nodes.back(), hop.port}).value().node);
  return nodes;
}

Route Topology::route_through(const std::vector<NodeId>& nodes) const {
  Route hops;
  for (std::size_t step = 0; step < nodes.size(); ++step) {
    if (nodes[step] >= node_count()) {
      throw InputError(fmt::format("{} has no node {}; its nodes are 0 to {}", name(), nodes[step],
                                   node_count() - 1));
    }
    if (step == 0) continue;
    if (step + 1 < nodes.size() && !has_router(nodes[step])) {
      throw InputError(
          fmt::format("node {} has no router, so no route can pass through it", nodes[step]));
    }
    const std::optional<Port> port = port_between(*this, nodes[step - 1], nodes[step]);
    if (!port) {
      throw InputError(
          fmt::format("{} has no link from {} to {}", name(), nodes[step - 1], nodes[step]));
    }
    hops.push_back({*port});
  }
  return hops;
}

}  // namespace flitcube
