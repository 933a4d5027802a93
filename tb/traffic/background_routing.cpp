#include "tb/traffic/background_routing.h"

#include <fmt/format.h>

#include "sw/base/input_error.h"
#include "sw/routing/routing.h"

namespace flitcube {

void require_safe_beside_move(const Topology& topology, const MovePlan& plan,
                              std::string_view routing) {
  const RoutingPolicy& policy = routing_policy(routing);
  // Steps of one hop add no dependency between channels, and the network's own routes add none that
  // the traffic's first legs do not have.
  if (!policy.needs_vc_classes || plan.strategy == Strategy::kStepwise) return;
  for (const NodeMove& move : plan.moves) {
    for (const Route& route : move.routes) {
      if (topology.nodes_on(move.from, route) ==
          topology.nodes_on(move.from, topology.route(move.from, move.to))) {
        continue;
      }
      throw InputError(fmt::format(
          "{} traffic could deadlock with this move: it needs both classes of virtual channel, and "
          "so shares the lower one with paths that turn against its own; use --routing dor or "
          "minimal, or --strategy ecube or stepwise",
          policy.name));
    }
  }
}

}  // namespace flitcube
