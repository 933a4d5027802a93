#include "sw/planner/move_plan.h"

#include <algorithm>
#include <bit>

#include "sw/firmware/hal.h"
#include "sw/planner/congestion_planner.h"
#include "sw/planner/disjoint_paths.h"
#include "sw/planner/flow/flow_bound.h"
#include "sw/planner/fractional_flow.h"
#include "sw/planner/steps.h"
#include "sw/planner/symmetric_paths.h"
#include "sw/planner/unequal_links.h"

namespace flitcube {
namespace {

using Movers = std::vector<NodeMove*>;

// For a smaller job the search is quick enough by itself, and its paths are a hop or two shorter.
constexpr std::size_t kFewestForSymmetry = 1024;

// The routes that the nodes would choose, for a job that keeps its levels.
void take_own_routes(const Geometry& geometry, Subcube from, Subcube to, MovePlan& plan) {
  const CubeMove level_move(geometry.address_bits(), from, to);
  plan.self_routed = true;
  for (NodeMove& move : plan.moves) {
    const NodeId address = move.from % (NodeId{1} << geometry.address_bits());
    for (const Path& path : migration_paths(level_move, address, plan.strategy)) {
      Route& route = move.routes.emplace_back();
      for (const Port port : path) route.push_back({port});
    }
  }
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
  const unsigned wanted = std::clamp(static_cast<unsigned>(plan.path_bound), 1U, most_paths);
  if (fewest_routes(plan.moves) >= wanted) return;
  std::vector<NodeMove> moves =
      symmetric_paths(geometry, planner.distances().healthy().value(), plan, most_paths);
  // The search finds more paths from scratch than it can add to too few of these.
  if (moves.empty() || fewest_routes(moves) < wanted) return;
  std::vector<Connection> paths;
  for (NodeMove& move : moves) {
    for (Route& route : move.routes)
      paths.push_back({move.from, move.to, std::move(route), move.round});
  }
  planner.mend(paths, fewest_rounds(plan.path_bound));
  auto path = paths.begin();
  for (NodeMove& move : moves) {
    for (Route& route : move.routes) route = std::move((path++)->route);
  }
  std::ranges::move(moves, plan.moves.begin());
}

// A flow lets any sender feed any taker, so it misses that images must cross, as when two halves of
// a job change places. Tolls see that, but only come near the truth.
double bound_for_crossing_pairs(const ChannelTable& wiring, const std::vector<Edge>& pairs,
                                double by_flow) {
  constexpr unsigned kPasses = 64;
  constexpr double kRoundingError = 1e-9;
  const ChannelRates equal(wiring.id_count(), 1);
  const double by_tolls = fractional_flow(wiring, equal, pairs, by_flow, kPasses).bound;
  return std::min(by_flow, by_tolls * (1 + kRoundingError));
}

void plan_on_host(const Topology& topology, const CongestionPlanner& planner, MovePlan& plan,
                  const Movers& movers, WorkPhase& phase) {
  const std::vector<NodeMove> own_moves = plan.moves;
  const bool joins_partitions = planner.distances().healthy().has_value();
  plan.path_bound = flow_bound(planner.wiring(), pairs_of(movers));
  if (!joins_partitions) {
    plan.path_bound = bound_for_crossing_pairs(planner.wiring(), pairs_of(movers), plan.path_bound);
  }
  if (plan.strategy == Strategy::kEcube) {
    const Topology& routed = joins_partitions ? topology : without_classes(topology, "ecube");
    for (NodeMove* const move : movers) move->routes = {routed.route(move->from, move->to)};
  } else if (plan.strategy != Strategy::kStepwise) {
    const unsigned most_paths = plan.strategy == Strategy::kSingle ? 1 : kMaxPorts;
    if (joins_partitions)
      start_from_symmetry(topology.geometry().value(), planner, plan, most_paths);
    drop_broken_routes(planner.wiring(), movers);
    plan.rounds = plan_disjoint_paths(planner, movers, plan.path_bound, most_paths, phase);
  } else {
    drop_broken_routes(planner.wiring(), movers);
    if (!plan.self_routed || plan.moves != own_moves) {
      plan_steps(topology, planner.distances(), movers, phase);
    }
  }
  plan.self_routed = plan.self_routed && plan.moves == own_moves;
}

Distances distances_for(const Topology& topology, const ChannelTable& wiring, const MovePlan& plan,
                        const Movers& movers, WorkPhase& phase) {
  if (plan.from.partition && plan.to.partition) return Distances(topology.geometry().value());
  return {pairs_of(movers), wiring.node_count(), [&](NodeId target) {
            phase.advance(0, 0);
            return wiring.distances_from(target);
          }};
}

// Between lists, no detour may make a header too long for its packet or for the firmware.
std::size_t longest_detour(const Distances& distances, const SendTiming& timing) {
  if (distances.healthy()) return ~std::size_t{0};
  return std::clamp<std::size_t>(timing.max_hops, distances.longest(), kMaxFirmwareHops);
}

}  // namespace

MovePlan plan_move(const Topology& topology, const Place& from, const Place& to, Strategy strategy,
                   const SendTiming& timing, ByteCount bytes, const Context& context) {
  const std::vector<NodeId> targets = targets_of(topology, from, to);
  MovePlan plan{from, to, strategy};
  plan.moves.reserve(targets.size());
  Movers movers;
  for (std::size_t rank = 0; rank < targets.size(); ++rank) {
    NodeMove& move = plan.moves.emplace_back(NodeMove{from.nodes[rank], targets[rank]});
    if (move.from != move.to) movers.push_back(&move);
  }
  bool is_known = false;
  if (from.partition && to.partition && from.partition->base_level == to.partition->base_level) {
    const Geometry geometry = topology.geometry().value();
    take_own_routes(geometry, from.partition->block, to.partition->block, plan);
    is_known = !movers.empty() && geometry.is_hypercube() && !topology.has_failed_links();
    if (is_known) {
      plan.path_bound =
          hypercube_bound(geometry.address_bits(), from.partition->block, to.partition->block);
    }
  }
  plan.rate_bound = plan.path_bound;
  if (movers.empty()) return plan;
  if (!is_known || !timing.rates.empty()) {
    WorkPhase phase(context, "planning paths");
    ChannelTable wiring(topology);
    const Distances distances = distances_for(topology, wiring, plan, movers, phase);
    const CongestionPlanner planner(std::move(wiring), distances,
                                    longest_detour(distances, timing));
    if (!is_known) plan_on_host(topology, planner, plan, movers, phase);
    plan.rate_bound = plan.path_bound;
    if (!timing.rates.empty()) adapt_to_links(topology, distances, timing, bytes, plan);
  }
  plan.paths_per_node = fewest_routes(plan.moves);
  return plan;
}

MovePlan plan_move(const Topology& topology, const Partition& from, const Partition& to,
                   Strategy strategy, const SendTiming& timing, ByteCount bytes,
                   const Context& context) {
  const Geometry geometry = topology.geometry().value();
  return plan_move(topology, place_of(geometry, from), place_of(geometry, to), strategy, timing,
                   bytes, context);
}

}  // namespace flitcube
