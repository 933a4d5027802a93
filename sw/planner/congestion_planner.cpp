#include "sw/planner/congestion_planner.h"

#include <utility>
#include "sw/planner/negotiation.h"
#include "sw/planner/path_search.h"

namespace flitcube {

CongestionPlanner::CongestionPlanner(const Topology& topology)
    : CongestionPlanner(ChannelTable(topology), topology.geometry().value()) {}

CongestionPlanner::CongestionPlanner(ChannelTable wiring, const Geometry& geometry)
    : wiring_(std::move(wiring)), distances_(geometry) {}

// Each round is a copy of the network.
bool CongestionPlanner::separate(std::vector<Connection>& connections, unsigned rounds) const {
  const NodeId nodes = wiring_.node_count();
  const ChannelId channels = wiring_.id_count();
  std::vector<Claim> claims;
  for (const Connection& connection : connections) {
    Claim& claim = claims.emplace_back();
    wiring_.for_each_hop(connection.from, connection.route,
                         [&](ChannelId id) { claim.push_back(connection.round * channels + id); });
  }
  Negotiation negotiation(std::size_t{rounds} * channels);
  PathSearch search(std::size_t{rounds} * nodes);
  const bool separated = negotiation.settle(claims, [&](std::size_t index) {
    const NodeId from = connections[index].from;
    const NodeId to = connections[index].to;
    search.restart();
    // Early rounds fill first, which leaves the last one room for more paths.
    for (unsigned round = 0; round < rounds; ++round) {
      search.start_at(round * nodes + from, round, distances_.between(from, to));
    }
    return search.run([&](PathSearch::State state) {
      const unsigned round = state / nodes;
      wiring_.for_each_link(state % nodes, [&](ChannelId id, NodeId far) {
        const Resource resource = round * channels + id;
        search.step_to(round * nodes + far, resource, negotiation.price(resource),
                       distances_.between(far, to));
      });
    });
  });
  for (std::size_t index = 0; index < claims.size(); ++index) {
    connections[index].route.clear();
    for (const Resource resource : claims[index]) {
      connections[index].round = resource / channels;
      connections[index].route.push_back({wiring_.channel(resource % channels).port});
    }
  }
  return separated;
}

}  // namespace flitcube
