#pragma once

#include <memory>
#include <variant>

#include "sw/routing/minimal/route_problem.h"
#include "sw/routing/minimal/tree_routes.h"
#include "sw/routing/routing.h"

namespace flitcube {

// Up to these, a plan lists every hop of every route, at two bytes each. A larger one holds trees.
inline constexpr NodeId kMaxListedEndpoints = 4096;
inline constexpr std::uint64_t kMaxListedHops = 150'000'000;

struct RoutePlan {
  RouteProblem problem;
  // Nothing if none were found that are better than the topology's own.
  std::variant<std::monostate, PairRoutes, TreeRoutes> routes;

  bool keeps_own_routes() const { return routes.index() == 0; }
  void append_route(const Topology& topology, NodeId source, NodeId target, Route& route) const;
};

enum class Shortest : std::uint8_t { kInHops, kInLinkCycles };

// The shortest routes that it finds safe on the classes of virtual channel that `context` leaves,
// and of those the best balanced. Throws InputError past kMaxGraphNodes.
std::shared_ptr<const RoutePlan> plan_routes(const RoutingContext& context, Shortest shortest,
                                             std::uint64_t most_listed_hops = kMaxListedHops);

}  // namespace flitcube
