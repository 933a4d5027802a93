#include "tb/patterns/pattern.h"

namespace flitcube {

Pattern neighbor_pattern(const PatternRequest& request) {
  if (request.nodes == 1) return make_pattern("uniform", request.topology, request.seed);
  return [&topology = request.topology](NodeId source, Random& random) {
    for (;;) {
      const auto port = static_cast<Port>(random.below(topology.port_count()));
      if (const auto far = topology.reverse({source, port})) return far->node;
    }
  };
}

}  // namespace flitcube
