#include "sw/routing/minimal/tree_routes.h"

#include <algorithm>
#include <utility>

namespace flitcube {

TreeRoutes::TreeRoutes(const RouteProblem& problem, LaneOrder order)
    : order_(std::move(order)),
      nodes_(problem.nodes),
      exits_per_node_(2 * problem.links.size() / nodes_),
      places_(nodes_ * exits_per_node_) {
  for (std::uint32_t place = 0; place < order_.size(); ++place) {
    places_[order_[place].from * exits_per_node_ + exit_of(order_[place].hop)] = place;
  }
}

void TreeRoutes::add_target(std::span<const std::uint32_t> lanes) {
  std::vector<Exit>& exits = exits_.emplace_back();
  std::vector<std::uint8_t> counts(nodes_);
  for (const std::uint32_t place : lanes) {
    const RouteLane& lane = order_[place];
    const std::size_t layer = counts[lane.from]++;
    exits.resize(std::max(exits.size(), (layer + 1) * nodes_));
    exits[layer * nodes_ + lane.from] = exit_of(lane.hop);
  }
  exits.shrink_to_fit();
}

void TreeRoutes::append_route(NodeId source, NodeId target, Route& route) const {
  const std::vector<Exit>& exits = exits_[target];
  std::uint32_t earliest = 0;
  for (NodeId node = source; node != target;) {
    const std::uint32_t* const places = &places_[node * exits_per_node_];
    std::size_t at = node;
    while (places[exits[at]] < earliest) at += nodes_;
    const std::uint32_t place = places[exits[at]];
    route.push_back(order_[place].hop);
    node = order_[place].to;
    earliest = place + 1;
  }
}

}  // namespace flitcube
