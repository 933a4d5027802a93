#include "tb/workloads/collective/rank_routes.h"

#include <fmt/format.h>

#include "sw/base/input_error.h"
#include "sw/firmware/sending.h"
#include "sw/topology/port_between.h"

namespace flitcube {

std::vector<Route> RankRoutes::between(Rank rank, Rank peer) {
  const std::vector<NodeId>& nodes = job_.nodes();
  if (peer != kAllOthers) return {route_between(nodes[rank], nodes[peer])};
  std::vector<Route> routes;
  for (unsigned turn = 1; turn < nodes.size(); ++turn) {
    routes.push_back(route_between(nodes[rank], nodes[peer_in_turn(nodes.size(), rank, turn)]));
  }
  return routes;
}

Route RankRoutes::route_between(NodeId from, NodeId to) {
  if (const auto port = port_between(job_.topology(), from, to)) return {{*port, near_class_}};
  Route route;
  routing_.append_route(from, to, random_, route);
  if (route.size() > kMaxFirmwareHops) {
    throw InputError(
        fmt::format("the route from node {} to node {} has {} hops; the firmware takes {}", from,
                    to, route.size(), kMaxFirmwareHops));
  }
  return route;
}

}  // namespace flitcube
