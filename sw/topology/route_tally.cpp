#include "sw/topology/route_tally.h"

#include <algorithm>
#include <cstring>
#include <type_traits>

namespace flitcube {
namespace {

std::size_t equal_last_hops(const Route& one, const Route& other) {
  static_assert(std::has_unique_object_representations_v<Hop>);
  const std::size_t most = std::min(one.size(), other.size());
  if (most == 0) return 0;
  if (std::memcmp(&one[one.size() - most], &other[other.size() - most], most * sizeof(Hop)) == 0) {
    return most;
  }
  return std::mismatch(one.rbegin(), one.rend(), other.rbegin(), other.rend()).first - one.rbegin();
}

}  // namespace

std::size_t RouteTally::add(NodeId source, const Route& route) {
  const std::size_t equal = equal_last_hops(route, last_);
  const auto end_streak = [&](Streak streak) { loads_[streak.channel] += routes_ - streak.since; };
  for (std::size_t at = route.size(); at < last_.size(); ++at) end_streak(streaks_[at]);
  if (streaks_.size() < route.size()) streaks_.resize(route.size());
  std::size_t hop = 0;
  for (NodeId node = source; hop < route.size(); ++hop) {
    const ChannelId channel = wiring_.id(node, route[hop].port);
    const std::size_t at = route.size() - 1 - hop;
    // Equal hops are the same channels only from a node that both routes pass.
    if (at < equal && streaks_[at].channel == channel) break;
    if (at < last_.size()) end_streak(streaks_[at]);
    streaks_[at] = {channel, routes_};
    node = wiring_.far_node(channel);
  }
  last_ = route;
  ++routes_;
  return hop;
}

std::vector<std::uint64_t> RouteTally::loads() const {
  std::vector<std::uint64_t> loads = loads_;
  for (std::size_t at = 0; at < last_.size(); ++at) {
    loads[streaks_[at].channel] += routes_ - streaks_[at].since;
  }
  return loads;
}

}  // namespace flitcube
