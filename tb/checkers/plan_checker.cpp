#include "tb/checkers/plan_checker.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <unordered_map>

#include "sw/topology/kinds/banyan_hypercube.h"
#include "sw/topology/port_between.h"

namespace flitcube {

std::string check_mapping(const Topology& topology, const MovePlan& plan) {
  // A failed link inside the target is no fault of the mapping.
  const Geometry geometry = topology.geometry().value();
  const BanyanHypercube healthy(geometry);
  std::unordered_map<NodeId, NodeId> target_of;
  std::vector<NodeId> targets;
  for (const NodeMove& move : plan.moves) {
    target_of[move.from] = move.to;
    targets.push_back(move.to);
  }
  std::sort(targets.begin(), targets.end());
  if (targets != plan.to.nodes) {
    return "the job's nodes do not fill its target";
  }
  for (const NodeMove& move : plan.moves) {
    for (unsigned port = 0; port < healthy.port_count(); ++port) {
      const auto far = healthy.reverse({move.from, static_cast<Port>(port)});
      const auto neighbour = far ? target_of.find(far->node) : target_of.end();
      if (neighbour != target_of.end() && !port_between(healthy, move.to, neighbour->second)) {
        return fmt::format("neighbours {} and {} go to {} and {}, which are not", move.from,
                           neighbour->first, move.to, neighbour->second);
      }
    }
  }
  return "";
}

std::string check_disjoint(const Topology& topology, const MovePlan& plan) {
  std::vector<std::tuple<unsigned, NodeId, NodeId, Port>> bookings;
  for (const NodeMove& move : plan.moves) {
    for (std::size_t index = 0; index < move.routes.size(); ++index) {
      const Route& route = move.routes[index];
      const std::vector<NodeId> nodes = topology.nodes_on(move.from, route);
      for (std::size_t hop = 0; hop < route.size(); ++hop) {
        bookings.emplace_back(move.share(index).round, nodes[hop], nodes[hop + 1], route[hop].port);
      }
    }
  }
  std::sort(bookings.begin(), bookings.end());
  const auto twice = std::adjacent_find(bookings.begin(), bookings.end());
  if (twice == bookings.end()) return "";
  return fmt::format("two paths share the channel {}->{}", get<1>(*twice), get<2>(*twice));
}

}  // namespace flitcube
