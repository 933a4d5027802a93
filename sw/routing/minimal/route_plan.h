#pragma once

#include <memory>
#include <optional>

#include "sw/routing/minimal/route_problem.h"
#include "sw/routing/routing.h"

namespace flitcube {

// A plan holds every hop of every route, at two bytes each.
inline constexpr NodeId kMaxPlannedEndpoints = 4096;
inline constexpr std::uint64_t kMaxPlannedHops = 150'000'000;

struct RoutePlan {
  RouteProblem problem;
  // Nothing if none were found that are better than the topology's own.
  std::optional<PairRoutes> routes;

  void append_route(const Topology& topology, NodeId source, NodeId target, Route& route) const;
};

enum class Shortest : std::uint8_t { kInHops, kInLinkCycles };

// The shortest routes that it finds safe on the classes of virtual channel that `context` leaves,
// and of those the best balanced. Throws InputError past the limits above.
std::shared_ptr<const RoutePlan> plan_routes(const RoutingContext& context, Shortest shortest);

}  // namespace flitcube
