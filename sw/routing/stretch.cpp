#include "sw/routing/stretch.h"

#include <algorithm>

#include "sw/topology/channel_table.h"
#include "sw/topology/endpoints.h"

namespace flitcube {

Stretch stretch_of(const Topology& topology, const Routing& routing) {
  // The own routes of a healthy cube or BH are shortest.
  if (routing.legs() == Routing::Legs::kOne && topology.geometry() &&
      !topology.has_failed_links()) {
    return {};
  }
  constexpr NodeId kMostPairs = 1 << 16;
  const NodeId endpoints = topology.endpoint_count();
  // Planning took far longer than following every route will.
  const NodeId sources = routing.legs() == Routing::Legs::kPlanned
                             ? endpoints
                             : std::clamp<NodeId>(kMostPairs / endpoints, 1, endpoints);
  const ChannelTable wiring(topology);
  Random random(0);
  Route route;
  double extra = 0;
  double shortest = 0;
  for (NodeId index = 0; index < sources; ++index) {
    const NodeId source = index * (endpoints / sources);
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
