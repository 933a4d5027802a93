#pragma once

#include <memory>
#include <variant>

#include "sw/routing/minimal/route_problem.h"
#include "sw/routing/minimal/tree_routes.h"
#include "sw/routing/routing.h"

namespace flitcube {

// Up to these, a plan lists every hop of every route, at two bytes each. A larger one holds trees.
inline constexpr NodeId kMaxPairRouteEndpoints = 4096;
inline constexpr std::uint64_t kMaxPairRouteHops = 150'000'000;

struct RoutePlan {
  RouteProblem problem;
  // Nothing if none were found that are better than the topology's own.
  std::variant<std::monostate, PairRoutes, TreeRoutes> routes;

  bool keeps_own_routes() const { return routes.index() == 0; }
  void append_route(const Topology& topology, NodeId source, NodeId target, Route& route) const;
};

enum class Shortest : std::uint8_t { kInHops, kInLinkCycles };

// The shortest routes that it finds safe on the classes of virtual channel that `context` leaves,
// and of those the best balanced under uniform traffic. They depend on no seed or pattern.
// 1. Order the lanes by lane_order(), from several roots, with and without dimensions.
// 2. Balance the load among the shortest routes that an order allows.
// 3. Of those sets of routes and the network's own, keep the best that has no cycle of
//    dependencies.
//
// Two classes give shortest routes on rings, tori, fat trees and graphs whose switches are at most
// three links apart. One is enough for meshes and fat trees. Elsewhere a pair may have to take a
// longer route that is safe. Throws InputError past kMaxGraphNodes.
std::shared_ptr<const RoutePlan> plan_routes(const RoutingContext& context, Shortest shortest,
                                             std::uint64_t most_listed_hops = kMaxPairRouteHops);

}  // namespace flitcube
