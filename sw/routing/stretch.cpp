#include "sw/routing/stretch.h"

#include <algorithm>

#include "sw/topology/channel_table.h"
#include "sw/topology/endpoints.h"
#include "sw/topology/kinds/grid.h"

namespace flitcube {

bool is_routed_by_shortest_rule(const Topology& topology) {
  if (topology.has_failed_links()) return false;
  // A digit of three bits or more is set sooner by a hop to another level and back.
  if (const auto geometry = topology.geometry()) {
    return geometry->is_hypercube() || geometry->digit_bits <= 2;
  }
  const std::vector<unsigned> sides = topology.sides();
  for (unsigned dimension = 0; dimension < sides.size(); ++dimension) {
    if (sides[dimension] > 3 && has_rings(topology, dimension)) {
      return topology.routes_take_classes();
    }
  }
  return !sides.empty();
}

Stretch stretch_of(const Topology& topology, const Routing& routing) {
  if (routing.legs() == Routing::Legs::kOne && is_routed_by_shortest_rule(topology)) return {};
  constexpr NodeId kMostPairs = 1 << 16;
  const NodeId endpoints = topology.endpoint_count();
  const NodeId sources = std::clamp<NodeId>(kMostPairs / endpoints, 1, endpoints);
  const ChannelTable wiring(topology);
  Random random(0);
  Route route;
  double extra = 0;
  double shortest = 0;
  for (NodeId index = 0; index < sources; ++index) {
    const NodeId source = sources == endpoints ? index : random.below(endpoints);
    const std::vector<unsigned> distances = wiring.distances_from(source);
    for (NodeId target = 0; target < endpoints; ++target) {
      route.clear();
      routing.append_route(source, target, random, route);
      extra += static_cast<double>(route.size() - distances[target]);
      shortest +=
          static_cast<double>(hops_between_routers(topology, source, target, distances[target]));
    }
  }
  return {extra / std::max(shortest, 1.0), sources != endpoints};
}

}  // namespace flitcube
