#include <algorithm>
#include <set>
#include <utility>

#include "sw/topology/parallel_links.h"
#include "tb/patterns/pattern.h"

namespace flitcube {
namespace {

// The other endpoints that are the fewest links away, by way of switches.
std::vector<NodeId> nearest_endpoints(const Topology& topology, NodeId source) {
  const auto is_switch = [&](NodeId node) { return node >= topology.endpoint_count(); };
  std::set<NodeId> seen{source};
  std::vector<NodeId> reached{source};
  do {
    for (const NodeId node : std::exchange(reached, {})) {
      for (Port port = 0; port < static_cast<Port>(topology.port_count()); ++port) {
        const auto far = topology.reverse({node, port});
        if (far && seen.insert(far->node).second) reached.push_back(far->node);
      }
    }
  } while (!reached.empty() && std::ranges::all_of(reached, is_switch));
  std::erase_if(reached, is_switch);
  return reached;
}

}  // namespace

Pattern neighbor_pattern(const PatternRequest& request) {
  if (request.nodes == 1) return make_pattern("uniform", request.topology, request.seed);
  const Topology& topology = request.topology;
  const auto neighbours = [&topology](NodeId source) {
    return nearest_endpoints(topology, source);
  };
  if (request.nodes == topology.node_count() && !has_parallel_links(topology)) {
    const auto draw_port = [&topology](NodeId source, Random& random) {
      for (;;) {
        const auto port = static_cast<Port>(random.below(topology.port_count()));
        if (const auto far = topology.reverse({source, port})) return far->node;
      }
    };
    return {draw_port, 0, neighbours};
  }
  std::vector<std::vector<NodeId>> nearest(request.nodes);
  for (NodeId node = 0; node < request.nodes; ++node) nearest[node] = neighbours(node);
  const auto draw = [nearest = std::move(nearest)](NodeId source, Random& random) {
    return nearest[source][random.below(nearest[source].size())];
  };
  return {draw, 0, neighbours};
}

}  // namespace flitcube
