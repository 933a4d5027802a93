#include "sw/system/move_plan.h"

#include <bit>

#include "sw/base/input_error.h"

namespace flitcube {

MovePlan plan_move(const Topology& topology, const Partition& from, const Partition& to,
                   Strategy strategy) {
  const Geometry geometry = topology.geometry().value();
  if (!geometry.is_hypercube()) throw InputError("moves on this network are not supported yet");
  const std::vector<NodeId> nodes = nodes_of(geometry, from);
  const std::vector<NodeId> targets = targets_of(geometry, from, to);
  const CubeMove move(geometry.address_bits(), from.block, to.block);
  MovePlan plan{from, to, strategy};
  plan.self_routed = true;
  for (std::size_t rank = 0; rank < nodes.size(); ++rank) {
    NodeMove& node = plan.moves.emplace_back(NodeMove{nodes[rank], targets[rank]});
    for (const Path& path : migration_paths(move, node.from, strategy)) {
      Route& route = node.routes.emplace_back();
      for (const Port port : path) route.push_back({port});
    }
    if (!node.routes.empty()) plan.paths_per_node = node.routes.size();
  }
  if (from == to) return plan;
  const unsigned pairs = std::popcount(move.closing());
  plan.bound = geometry.address_bits() - from.block.dimension();
  if (move.opposite() == 0) plan.bound += pairs / ((1U << pairs) - 1.0);
  return plan;
}

Schedule schedule_of(const MovePlan& plan, ByteCount bytes) {
  return {SelfRoutedMove{plan.from, plan.to, plan.strategy, bytes}};
}

}  // namespace flitcube
