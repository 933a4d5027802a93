#include "sw/routing/minimal/lane_orders.h"

#include <algorithm>
#include <tuple>

#include "sw/topology/irregular/dimensions.h"

namespace flitcube {

std::vector<unsigned> dimensions_without_stubs(const ChannelTable& wiring) {
  ChannelTable core = wiring;
  for (NodeId node = 0; node < wiring.node_count(); ++node) {
    if (wiring.degree(node) != 1) continue;
    wiring.for_each_link(node, [&](ChannelId id, NodeId) { core.disconnect(wiring.channel(id)); });
  }
  return find_dimensions(core);
}

LaneOrder lane_order(const ChannelTable& wiring, const std::vector<unsigned>& dimensions,
                     NodeId root, unsigned classes) {
  const std::vector<unsigned> distances = wiring.distances_from(root);
  const auto depth = [&](NodeId node) { return std::int64_t{distances[node]} * kMaxNodes + node; };

  LaneOrder order;
  LaneOrder middle;
  LaneOrder last;
  for (NodeId node = 0; node < wiring.node_count(); ++node) {
    wiring.for_each_link(node, [&](ChannelId id, NodeId far) {
      const Port port = wiring.channel(id).port;
      // A stub starts or ends a route, so it lies on no cycle, whatever its class.
      if (wiring.degree(node) == 1 || wiring.degree(far) == 1) {
        (wiring.degree(node) == 1 ? order : last).push_back({id, node, far, {port}, true});
      } else if (classes == 1) {
        middle.push_back({id, node, far, {port}});
      } else {
        middle.push_back({id, node, far, {port, VcClass::kLower}});
        middle.push_back({id, node, far, {port, VcClass::kUpper}});
      }
    });
  }
  std::ranges::stable_sort(middle, {}, [&](const RouteLane& lane) {
    const bool descends = depth(lane.to) > depth(lane.from);
    return std::tuple(dimensions[lane.channel], lane.hop.vc_class, descends,
                      depth(lane.from) * (descends ? 1 : -1));
  });
  order.insert(order.end(), middle.begin(), middle.end());
  order.insert(order.end(), last.begin(), last.end());
  return order;
}

}  // namespace flitcube
