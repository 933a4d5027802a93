#include "app/commands/notices.h"

#include <fmt/core.h>

#include <algorithm>

#include "models/config/timing.h"
#include "models/engines/engines.h"
#include "sw/routing/routing.h"
#include "sw/topology/channel_table.h"

namespace flitcube {

void notice_short_buffers(Outcome& outcome, const Config& config, const FabricOptions& options) {
  const Cycle loop = credit_round_trip(config, 1);
  const unsigned flits = config.router.buffer_flits;
  if (flits >= loop) return;
  const CreditLoops loops = credit_loops(config);
  const char* channels = loop == loops.link        ? "links"
                         : loop == loops.injection ? "injection channels"
                                                   : "ejection channels";
  outcome.notices.push_back(fmt::format(
      "{}{}-flit buffers do not cover the credit loop of {} cycles, and cap {}these {} at {:.2g}% "
      "of their rate.",
      has_stock_routers(config, options) ? "" : "With the stock router's timing, ", flits, loop,
      config.router.vcs > 1 ? "each virtual channel of " : "", channels,
      std::min(99.0, 100.0 * flits / static_cast<double>(loop))));
}

void notice_long_routes(Outcome& outcome, const Topology& topology, const Config& config,
                        std::string_view routing) {
  const auto policy = routing_policy(routing).make({topology, config.router.vcs});
  // The own routes of a healthy cube or BH are shortest.
  if (policy->legs() == Routing::Legs::kOne && topology.geometry() &&
      !topology.has_failed_links()) {
    return;
  }
  constexpr NodeId kMostPairs = 1 << 16;
  const NodeId nodes = topology.node_count();
  const NodeId sources = std::clamp<NodeId>(kMostPairs / nodes, 1, nodes);
  const ChannelTable wiring(topology);
  Random random(0);
  Route route;
  double hops = 0;
  double shortest = 0;
  for (NodeId index = 0; index < sources; ++index) {
    const NodeId source = index * (nodes / sources);
    const std::vector<unsigned> distances = wiring.distances_from(source);
    for (NodeId target = 0; target < nodes; ++target) {
      route.clear();
      policy->append_route(source, target, random, route);
      hops += static_cast<double>(route.size());
      shortest += distances[target];
    }
  }
  if (hops == shortest) return;
  outcome.notices.push_back(fmt::format(
      "The routes are not all shortest: over {} pairs of nodes, they take {:.3g}% more hops.",
      sources == nodes ? "all" : "a sample of", 100 * (hops / shortest - 1)));
}

}  // namespace flitcube
