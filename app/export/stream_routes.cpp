#include "app/export/stream_routes.h"

#include <optional>

#include "sw/routing/routing.h"
#include "sw/topology/channel_dependencies.h"

namespace flitcube {

StreamRoutes::StreamRoutes(const Topology& topology, const RouterConfig& router, bool adapts)
    : topology_(topology), adapts_(adapts) {
  if (adapts) {
    // The policy refuses what is not safe.
    const unsigned hops = router.packet_format(topology.port_count()).most_adaptive_hops();
    routing_policy(kAdaptiveRouting)
        .make({.topology = topology,
               .vcs = router.vcs,
               .adaptive_hops = router.adaptive ? std::optional(hops) : std::nullopt});
  }
  if (router.multicast && are_copies_safe(router)) kinds_.push_back(StreamKind::kMulticast);
  if (adapts) kinds_.push_back(StreamKind::kAdaptive);
}

Route StreamRoutes::route(StreamKind kind, NodeId source, NodeId target) const {
  if (source == target) return {};
  Route route = topology_.route(source, target);
  if (!topology_.has_router(target)) route.back().vc_class = VcClass::kFirst;
  if (adapts_) {
    // Beside adaptive packets, only the escape channel is safe for others.
    const VcClass vc_class = kind == StreamKind::kAdaptive ? VcClass::kAdaptive : VcClass::kFirst;
    for (Hop& hop : route) hop.vc_class = vc_class;
  }
  if (kind != StreamKind::kMulticast) return route;
  const std::vector<NodeId> nodes = topology_.nodes_on(source, route);
  for (std::size_t step = 1; step < route.size(); ++step) {
    route[step].drops_copy = nodes[step] < topology_.endpoint_count();
  }
  return route;
}

// A copy holds its port of `m_axis` while its packet waits for the next link. All virtual channels
// of the link that it came by share that port, and on a one-port router all links do.
bool StreamRoutes::are_copies_safe(const RouterConfig& router) const {
  if (router.ports != Ports::kAll) return false;
  ChannelDependencies graph(topology_, router.vcs);
  for (NodeId source = 0; source < topology_.endpoint_count(); ++source) {
    for (NodeId target = 0; target < topology_.endpoint_count(); ++target) {
      const Route hops = route(StreamKind::kMulticast, source, target);
      graph.add(source, hops);
      const std::vector<NodeId> nodes = topology_.nodes_on(source, hops);
      for (std::size_t step = 1; step < hops.size(); ++step) {
        if (hops[step].drops_copy) graph.add(nodes[step - 1], {{hops[step - 1].port}, hops[step]});
      }
    }
  }
  return !graph.cycle();
}

}  // namespace flitcube
