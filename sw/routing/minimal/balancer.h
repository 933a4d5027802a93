#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sw/routing/minimal/lane_orders.h"
#include "sw/routing/minimal/route_problem.h"

namespace flitcube {

struct RouteTotals {
  std::uint64_t length = 0;
  std::uint64_t hops = 0;
};

// Of the shortest routes that keep to `order`, over all pairs of endpoints. Nothing if some pair
// has none.
std::optional<RouteTotals> route_totals(const RouteProblem& problem, const LaneOrder& order);

// Those routes, chosen to spread the load over channels and over their classes.
PairRoutes balanced_routes(const RouteProblem& problem, const LaneOrder& order);

// What balanced_routes() makes small: the 8th power mean of the time for which each channel is
// busy. That is close to the time of the busiest, but also falls when the second busiest is
// relieved. `loads` counts the routes on each channel.
double congestion(const RouteProblem& problem, const std::vector<std::uint64_t>& loads);
// No routes with that many hops in all have less.
double least_congestion(const RouteProblem& problem, std::uint64_t hops);

}  // namespace flitcube
