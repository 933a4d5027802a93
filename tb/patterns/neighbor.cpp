#include "tb/patterns/pattern.h"

namespace flitcube {

Pattern neighbor_pattern(const PatternRequest& request) {
  if (request.nodes == 1) return make_pattern("uniform", request.topology, request.seed);
  const Topology& topology = request.topology;
  const auto draw = [&topology](NodeId source, Random& random) {
    for (;;) {
      const auto port = static_cast<Port>(random.below(topology.port_count()));
      if (const auto far = topology.reverse({source, port})) return far->node;
    }
  };
  const auto neighbours = [&topology](NodeId source) {
    std::vector<NodeId> nodes;
    for (Port port = 0; port < static_cast<Port>(topology.port_count()); ++port) {
      if (const auto far = topology.reverse({source, port})) nodes.push_back(far->node);
    }
    return nodes;
  };
  return {draw, 0, neighbours};
}

}  // namespace flitcube
