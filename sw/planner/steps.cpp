#include "sw/planner/steps.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "sw/base/input_error.h"
#include "sw/planner/path_search.h"

namespace flitcube {
namespace {

constexpr unsigned kMaxExtraSteps = 16;

// A state, and the resource that it takes, is a node after so many steps.
std::optional<std::vector<Claim>> find_stops(const ChannelTable& wiring,
                                             const HealthyDistances& distances,
                                             const std::vector<NodeMove*>& movers, unsigned steps) {
  const NodeId nodes = wiring.node_count();
  Negotiation negotiation(std::size_t{steps + 1} * nodes);
  PathSearch search(std::size_t{steps + 1} * nodes);
  std::vector<Claim> claims(movers.size());
  const bool settled = negotiation.settle(claims, [&](std::size_t index) {
    search.restart();
    search.start_at(movers[index]->from, 0, steps);
    return search.run([&](PathSearch::State state) {
      const unsigned done = state / nodes + 1;
      const auto go_to = [&](NodeId node, std::uint32_t toll) {
        if (distances.between(node, movers[index]->to) > steps - done) return;
        const Resource stop = done * nodes + node;
        search.step_to(stop, stop, negotiation.price(stop) + toll, steps - done);
      };
      // The toll makes waiting better than a pointless hop.
      go_to(state % nodes, 0);
      wiring.for_each_link(state % nodes, [&](ChannelId, NodeId far) { go_to(far, 1); });
    });
  });
  if (!settled) return std::nullopt;
  return claims;
}

void set_stops(const Topology& topology, NodeMove& move, const Claim& claim) {
  std::vector<NodeId> visited{move.from};
  for (const Resource stop : claim) {
    move.stops.push_back(stop % topology.node_count());
    if (move.stops.back() != visited.back()) visited.push_back(move.stops.back());
  }
  move.routes = {topology.route_through(visited)};
}

}  // namespace

void plan_steps(const Topology& topology, const HealthyDistances& distances,
                const std::vector<NodeMove*>& movers) {
  const ChannelTable wiring(topology);
  unsigned fewest = 0;
  for (const NodeMove* const move : movers) {
    fewest = std::max(fewest, distances.between(move->from, move->to));
  }
  for (unsigned steps = fewest; steps <= fewest + kMaxExtraSteps; ++steps) {
    const auto claims = find_stops(wiring, distances, movers, steps);
    if (!claims) continue;
    for (std::size_t index = 0; index < movers.size(); ++index) {
      set_stops(topology, *movers[index], (*claims)[index]);
    }
    return;
  }
  throw InputError(fmt::format(
      "stepwise finds no way, in up to {} steps, on which no node holds two images; use another "
      "--strategy",
      fewest + kMaxExtraSteps));
}

}  // namespace flitcube
