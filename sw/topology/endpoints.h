#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "sw/topology/channel_table.h"
#include "sw/topology/topology.h"

// For networks with switches, and with endpoints that are plugged into them.
namespace flitcube {

// Throws InputError if `node` is a switch, or no node at all.
void require_endpoint(const Topology& topology, NodeId node);

// Of a channel with a working link. The other links stand for local channels.
inline bool joins_routers(const Topology& topology, Channel channel) {
  return topology.has_router(channel.node) &&
         topology.has_router(topology.reverse(channel).value().node);
}

// The wiring of those links alone.
ChannelTable links_between_routers(const Topology& topology);

// Calls `visit(source, route)` with the network's own route from each endpoint.
template <typename Visit>
void for_each_route_to(const Topology& topology, NodeId target, Visit visit) {
  Route route;
  for (NodeId source = 0, sources = topology.endpoint_count(); source < sources; ++source) {
    route.clear();
    topology.append_route(source, target, route);
    visit(source, route);
  }
}

// How many of the `links` of a way from `source` to `target` join routers.
inline std::size_t hops_between_routers(const Topology& topology, NodeId source, NodeId target,
                                        std::size_t links) {
  const std::size_t plugs =
      (topology.has_router(source) ? 0 : 1) + (topology.has_router(target) ? 0 : 1);
  return links - std::min(links, plugs);
}

// The part of a route that its header holds. No router reads the link by which an endpoint is
// plugged in.
inline std::span<const Hop> hops_in_header(const Topology& topology, NodeId source,
                                           std::span<const Hop> route) {
  return route.subspan(route.empty() || topology.has_router(source) ? 0 : 1);
}

}  // namespace flitcube
