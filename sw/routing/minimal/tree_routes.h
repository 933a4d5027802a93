#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sw/routing/minimal/lane_orders.h"
#include "sw/routing/minimal/route_problem.h"

namespace flitcube {

// Routes for a network too large to list them: for each target, the few lanes by which routes leave
// each node. A route takes the first of those that comes after its last lane in the order.
class TreeRoutes {
 public:
  TreeRoutes(const RouteProblem& problem, LaneOrder order);

  // Of the next target, from 0: the places in the order of the lanes that its routes take, rising.
  void add_target(std::span<const std::uint32_t> lanes);
  void append_route(NodeId source, NodeId target, Route& route) const;

 private:
  // A lane among those of its node: twice the port, and one more for the upper class.
  using Exit = std::uint8_t;

  static Exit exit_of(Hop hop) { return 2 * hop.port + (hop.vc_class == VcClass::kUpper ? 1 : 0); }

  LaneOrder order_;
  std::size_t nodes_;
  std::size_t exits_per_node_;
  // In the order, by node and exit.
  std::vector<std::uint32_t> places_;
  // By target: the first exit of every node, then the second, and so on.
  std::vector<std::vector<Exit>> exits_;
};

}  // namespace flitcube
