#include "sw/planner/move_plan.h"

#include <algorithm>
#include <bit>

#include "sw/base/status_line.h"
#include "sw/planner/congestion_planner.h"
#include "sw/planner/disjoint_paths.h"
#include "sw/planner/flow/flow_bound.h"
#include "sw/planner/steps.h"
#include "sw/planner/symmetric_paths.h"
#include "sw/planner/unequal_links.h"

namespace flitcube {
namespace {

using Movers = std::vector<NodeMove*>;

// For a smaller job the search is quick enough by itself, and its paths are a hop or two shorter.
constexpr std::size_t kFewestForSymmetry = 1024;

// With the routes that the nodes would choose, if the job keeps its levels.
MovePlan own_plan(const Geometry& geometry, const Partition& from, const Partition& to,
                  Strategy strategy) {
  const std::vector<NodeId> nodes = nodes_of(geometry, from);
  const std::vector<NodeId> targets = targets_of(geometry, from, to);
  const CubeMove level_move(geometry.address_bits(), from.block, to.block);
  MovePlan plan{from, to, strategy};
  plan.self_routed = from.base_level == to.base_level;
  for (std::size_t rank = 0; rank < nodes.size(); ++rank) {
    NodeMove& move = plan.moves.emplace_back(NodeMove{nodes[rank], targets[rank]});
    if (!plan.self_routed) continue;
    const NodeId address = move.from % (NodeId{1} << geometry.address_bits());
    for (const Path& path : migration_paths(level_move, address, strategy)) {
      Route& route = move.routes.emplace_back();
      for (const Port port : path) route.push_back({port});
    }
  }
  return plan;
}

// The flow bound of a healthy hypercube. The tightest cut lies around the nodes that the job gives
// up: n-d channels each, and if the subcubes overlap, p more for each node of the overlap.
double hypercube_bound(unsigned dimensions, Subcube from, Subcube to) {
  const unsigned pairs = std::popcount(from.stars() & ~to.stars());
  const double into_overlap = from.overlaps(to) ? pairs / ((1U << pairs) - 1.0) : 0;
  return dimensions - from.dimension() + into_overlap;
}

void drop_broken_routes(const ChannelTable& wiring, const Movers& movers) {
  for (NodeMove* const move : movers) {
    std::erase_if(move->routes, [&](const Route& route) {
      return wiring.working_hops(move->from, route) < route.size();
    });
  }
}

unsigned fewest_routes(const std::vector<NodeMove>& moves) {
  unsigned fewest = ~0U;
  for (const NodeMove& move : moves) {
    if (move.from != move.to) fewest = std::min<unsigned>(fewest, move.routes.size());
  }
  return fewest;
}

// If symmetry reaches the bound, leaves the search only the paths that cannot simply be mended.
void start_from_symmetry(const Geometry& geometry, const CongestionPlanner& planner, MovePlan& plan,
                         unsigned most_paths) {
  if (geometry.is_hypercube() || plan.moves.size() < kFewestForSymmetry) return;
  const unsigned wanted = std::clamp(static_cast<unsigned>(plan.bound), 1U, most_paths);
  if (fewest_routes(plan.moves) >= wanted) return;
  std::vector<NodeMove> moves = symmetric_paths(geometry, planner.distances(), plan, most_paths);
  // The search finds more paths from scratch than it can add to too few of these.
  if (moves.empty() || fewest_routes(moves) < wanted) return;
  std::vector<Connection> paths;
  for (NodeMove& move : moves) {
    for (Route& route : move.routes)
      paths.push_back({move.from, move.to, std::move(route), move.round});
  }
  planner.mend(paths, fewest_rounds(plan.bound));
  auto path = paths.begin();
  for (NodeMove& move : moves) {
    for (Route& route : move.routes) route = std::move((path++)->route);
  }
  std::ranges::move(moves, plan.moves.begin());
}

void plan_on_host(const Topology& topology, MovePlan& plan, const Movers& movers) {
  const StatusPhase phase("planning paths");
  const std::vector<NodeMove> own_moves = plan.moves;
  const CongestionPlanner planner(topology);
  plan.bound = flow_bound_of(planner.wiring(), movers);
  if (plan.strategy == Strategy::kEcube) {
    for (NodeMove* const move : movers) move->routes = {topology.route(move->from, move->to)};
  } else if (plan.strategy != Strategy::kStepwise) {
    const unsigned most_paths = plan.strategy == Strategy::kSingle ? 1 : kMaxPorts;
    start_from_symmetry(topology.geometry().value(), planner, plan, most_paths);
    drop_broken_routes(planner.wiring(), movers);
    plan.rounds = plan_disjoint_paths(planner, movers, plan.bound, most_paths);
  } else {
    drop_broken_routes(planner.wiring(), movers);
    if (!plan.self_routed || plan.moves != own_moves) {
      plan_steps(topology, planner.distances(), movers);
    }
  }
  plan.self_routed = plan.self_routed && plan.moves == own_moves;
}

}  // namespace

MovePlan plan_move(const Topology& topology, const Partition& from, const Partition& to,
                   Strategy strategy) {
  const Geometry geometry = topology.geometry().value();
  MovePlan plan = own_plan(geometry, from, to, strategy);
  Movers movers;
  for (NodeMove& move : plan.moves) {
    if (move.from != move.to) movers.push_back(&move);
  }
  if (movers.empty()) return plan;
  if (geometry.is_hypercube() && !topology.has_failed_links()) {
    plan.bound = hypercube_bound(geometry.address_bits(), from.block, to.block);
  } else {
    plan_on_host(topology, plan, movers);
  }
  plan.bound_in_paths = plan.bound;
  plan.paths_per_node = fewest_routes(plan.moves);
  return plan;
}

MovePlan plan_move(const Topology& topology, const Partition& from, const Partition& to,
                   Strategy strategy, const SendTiming& timing, ByteCount bytes) {
  MovePlan plan = plan_move(topology, from, to, strategy);
  if (timing.rates.empty() || plan.paths_per_node == 0) return plan;
  adapt_to_links(topology, timing, bytes, plan);
  plan.paths_per_node = fewest_routes(plan.moves);
  return plan;
}

}  // namespace flitcube
