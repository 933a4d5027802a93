#include "sw/compaction/slot.h"

#include <algorithm>
#include <functional>
#include <set>

namespace flitcube {
namespace {

// Once a cut is full every search fails, and must not walk the whole network to learn it.
constexpr unsigned kMaxExpansions = 128;
// Hops beyond the fewest.
constexpr unsigned kMaxDetour = 4;
// A hop still to go counts this many times one already made. The search then tries a detour near an
// obstacle before it has tried each of the very many shortest ways up to it.
constexpr unsigned kGreed = 2;
constexpr double kNearRate = 0.7;

}  // namespace

Slot::Slot(const CompactionNetwork& network, std::size_t max_hops, bool one_port)
    : network_(network),
      distances_(network.geometry),
      max_hops_(max_hops),
      one_port_(one_port),
      nodes_(network.geometry.node_count()),
      frontier_(kGreed * (kMaxDimensions + kMaxDetour) + 1) {
  std::set<double, std::greater<>> rates(network.rates.begin(), network.rates.end());
  // Rates that are near each other share a search.
  for (double fastest = 0; const double rate : rates) {
    if (rate == 0) break;
    if (least_rates_.empty() || rate < kNearRate * fastest) {
      fastest = rate;
      least_rates_.emplace_back();
    }
    least_rates_.back() = rate;
  }
  if (least_rates_.empty()) least_rates_.push_back(0);
}

void Slot::begin_next() {
  for (const NodeId node : touched_) nodes_[node] = {};
  touched_.clear();
}

std::optional<Route> Slot::book(NodeId source, NodeId target) {
  if (one_port_ && (nodes_[source].sends || nodes_[target].receives)) return std::nullopt;
  std::optional<Route> route;
  for (const double least_rate : least_rates_) {
    if (!route) route = search(source, target, least_rate);
  }
  // Failed links can force a longer way round than the search allows.
  if (!route && touched_.empty()) route = network_.topology.route(source, target);
  if (route) take(source, *route);
  return route;
}

void Slot::take(NodeId source, const Route& route) {
  NodeId node = source;
  for (const Hop hop : route) {
    touched_.push_back(node);
    nodes_[node].taken |= std::uint64_t{1} << hop.port;
    node = network_.channels.far_node(network_.channels.id(node, hop.port));
  }
  touched_.push_back(node);
  nodes_[source].sends = nodes_[node].receives = true;
}

// Weighted A*, which among equally good nodes goes on from the newest.
std::optional<Route> Slot::search(NodeId source, NodeId target, double least_rate) {
  const std::size_t longest =
      std::min<std::size_t>(distances_.between(source, target) + kMaxDetour, max_hops_);
  for (std::vector<NodeId>& nodes : frontier_) nodes.clear();
  nodes_[source].search = ++searches_;
  nodes_[source].hops = 0;
  frontier_[0].push_back(source);

  for (unsigned best = 0, expansions = 0; best < frontier_.size() && expansions < kMaxExpansions;) {
    if (frontier_[best].empty()) {
      ++best;
      continue;
    }
    const NodeId node = frontier_[best].back();
    frontier_[best].pop_back();
    if (node == target) return route_found(target);
    ++expansions;
    const std::uint64_t taken = nodes_[node].taken;
    const auto hops = static_cast<std::uint8_t>(nodes_[node].hops + 1);
    network_.channels.for_each_link(node, [&](ChannelId channel, NodeId next) {
      const auto port = static_cast<Port>(channel - network_.channels.id(node, 0));
      if ((taken >> port & 1) != 0 || network_.rate(channel) < least_rate) return;
      const unsigned to_go = distances_.between(next, target);
      NodeState& state = nodes_[next];
      if (hops + to_go > longest || (state.search == searches_ && state.hops <= hops)) return;
      state = {state.taken, searches_, node, hops, port, state.sends, state.receives};
      const unsigned priority = hops + kGreed * to_go;
      frontier_[priority].push_back(next);
      best = std::min(best, priority);
    });
  }
  return std::nullopt;
}

Route Slot::route_found(NodeId target) const {
  Route route;
  for (NodeId node = target; nodes_[node].hops > 0; node = nodes_[node].previous) {
    route.push_back({nodes_[node].port});
  }
  std::ranges::reverse(route);
  return route;
}

}  // namespace flitcube
