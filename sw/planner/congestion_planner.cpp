#include "sw/planner/congestion_planner.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <optional>
#include <utility>

#include "sw/planner/negotiation.h"
#include "sw/planner/path_search.h"

namespace flitcube {

CongestionPlanner::CongestionPlanner(ChannelTable wiring, const Distances& distances,
                                     std::size_t max_hops)
    : wiring_(std::move(wiring)), distances_(distances), max_hops_(max_hops) {
  static_assert(kMaxNodes - 1 == std::numeric_limits<std::uint16_t>::max());
  neighbours_.reserve(wiring_.id_count());
  for (NodeId node = 0; node < wiring_.node_count(); ++node) {
    degrees_.push_back(wiring_.degree(node));
    for (ChannelId id = wiring_.id(node, 0); id < wiring_.id(node + 1, 0); ++id) {
      neighbours_.push_back(wiring_.works(id) ? wiring_.far_node(id) : node);
    }
  }
}

unsigned CongestionPlanner::fit_in_turn(std::vector<Connection>& connections) const {
  // For each channel, the rounds in which it is taken.
  std::vector<std::vector<unsigned>> bookings(wiring_.id_count());
  unsigned rounds = 0;
  for (Connection& connection : connections) {
    std::vector<bool> is_free(rounds + 1, true);
    for (NodeId node = connection.from; node != connection.to;) {
      std::optional<ChannelId> idlest;
      wiring_.for_each_link(node, [&](ChannelId id, NodeId far) {
        if (distances_.between(far, connection.to) >= distances_.between(node, connection.to))
          return;
        if (!idlest || bookings[id].size() < bookings[*idlest].size()) idlest = id;
      });
      for (const unsigned round : bookings[idlest.value()]) is_free[round] = false;
      connection.route.push_back({wiring_.channel(idlest.value()).port});
      node = wiring_.far_node(idlest.value());
    }
    connection.round = std::find(is_free.begin(), is_free.end(), true) - is_free.begin();
    wiring_.for_each_hop(connection.from, connection.route,
                         [&](ChannelId id) { bookings[id].push_back(connection.round); });
    rounds = std::max(rounds, connection.round + 1);
  }
  return rounds;
}

// Each round is a copy of the network.
bool CongestionPlanner::separate(std::vector<Connection>& connections, unsigned rounds) const {
  const NodeId nodes = wiring_.node_count();
  const ChannelId channels = wiring_.id_count();
  const unsigned ports = wiring_.port_count();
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
      const NodeId node = state % nodes;
      const PathSearch::State base = state - node;
      const ChannelId first = wiring_.id(node, 0);
      const std::uint32_t* const prices = negotiation.prices_from(state * ports, degrees_[node]);
      // Few steps gain, and no branch could predict which.
      std::uint64_t gaining = 0;
      for (unsigned port = ports; port-- > 0;) {
        gaining = 2 * gaining + search.gains(base + neighbours_[first + port], prices[port]);
      }
      for (; gaining != 0; gaining &= gaining - 1) {
        const unsigned port = std::countr_zero(gaining);
        const NodeId far = neighbours_[first + port];
        search.step_to(base + far, state * ports + port, prices[port], distances_.between(far, to));
      }
    });
  });
  for (std::size_t index = 0; index < claims.size(); ++index) {
    connections[index].route.clear();
    for (const Resource resource : claims[index]) {
      connections[index].round = resource / channels;
      connections[index].route.push_back({wiring_.channel(resource % channels).port});
    }
  }
  return separated &&
         std::ranges::all_of(claims, [&](const Claim& claim) { return claim.size() <= max_hops_; });
}

void CongestionPlanner::mend(std::vector<Connection>& connections, unsigned rounds) const {
  std::vector<std::vector<bool>> taken(rounds, std::vector<bool>(wiring_.id_count()));
  // A broken route keeps its channels until its turn, since it may need those at its ends.
  const auto set_taken = [&](const Connection& connection, bool is_taken) {
    distances_.healthy().value().wiring().for_each_hop(
        connection.from, connection.route,
        [&](ChannelId id) { taken[connection.round][id] = is_taken; });
  };
  for (const Connection& connection : connections) set_taken(connection, true);
  PathSearch search(wiring_.node_count());
  for (Connection& connection : connections) {
    if (wiring_.working_hops(connection.from, connection.route) == connection.route.size())
      continue;
    set_taken(connection, false);
    search.restart();
    search.start_at(connection.from, 0, distances_.between(connection.from, connection.to));
    const Claim way = search.run([&](NodeId node) {
      wiring_.for_each_link(node, [&](ChannelId id, NodeId far) {
        if (taken[connection.round][id]) return;
        search.step_to(far, id, Negotiation::kBasePrice, distances_.between(far, connection.to));
      });
    });
    if (way.empty()) continue;
    connection.route.clear();
    for (const ChannelId id : way) connection.route.push_back({wiring_.channel(id).port});
    set_taken(connection, true);
  }
}

}  // namespace flitcube
