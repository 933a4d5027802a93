#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "sw/base/context.h"
#include "sw/routing/minimal/lane_orders.h"
#include "sw/routing/minimal/route_problem.h"
#include "sw/routing/minimal/tree_routes.h"

namespace flitcube {

struct RouteTotals {
  std::uint64_t length = 0;
  std::uint64_t hops = 0;
};

// Of the shortest routes that keep to `order`, from all endpoints to `targets`. Nothing if some
// pair has none.
std::optional<RouteTotals> route_totals(const RouteProblem& problem, const LaneOrder& order,
                                        std::span<const NodeId> targets);

// Those routes, chosen to spread the load over channels and over their classes.
PairRoutes balanced_routes(const RouteProblem& problem, const LaneOrder& order, WorkPhase& phase);
// The same in one pass, and with one choice for all routes to a target that meet. `hops` is about
// what they have in all. Nothing if some pair has no route.
std::optional<TreeRoutes> balanced_trees(const RouteProblem& problem, const LaneOrder& order,
                                         std::uint64_t hops, WorkPhase& phase);

// What balanced_routes() makes small: the 8th power mean of the time for which each channel is
// busy. That is close to the time of the busiest, but also falls when the second busiest is
// relieved. `loads` counts the routes on each channel.
double congestion(const RouteProblem& problem, const std::vector<std::uint64_t>& loads);
// No routes with that many hops in all have less.
double least_congestion(const RouteProblem& problem, std::uint64_t hops);

}  // namespace flitcube
