#pragma once

#include <cstdint>
#include <numeric>
#include <vector>

#include "sw/topology/channel_table.h"

namespace flitcube {

// More than any route has hops, so that a length gives both.
inline constexpr std::uint64_t kLengthOfCycle = 1 << 17;

// All that planned routes depend on.
struct RouteProblem {
  struct Link {
    NodeId far_node = ChannelTable::kNoNode;
    unsigned cycles = 0;
    unsigned cycles_per_flit = 0;
    // What it adds to a route's length: 1, and kLengthOfCycle for each of its cycles if those
    // count.
    std::uint64_t length = 0;

    friend bool operator==(const Link&, const Link&) = default;
  };

  NodeId nodes = 0;
  NodeId endpoints = 0;
  // Of virtual channel: 1 or 2.
  unsigned classes = 1;
  // By ChannelId.
  std::vector<Link> links;

  // All endpoints, rising.
  std::vector<NodeId> targets() const {
    std::vector<NodeId> all(endpoints);
    std::iota(all.begin(), all.end(), 0);
    return all;
  }

  friend bool operator==(const RouteProblem&, const RouteProblem&) = default;
};

// One route for each pair of endpoints.
struct PairRoutes {
  // By target and then source, with one more for the end.
  std::vector<std::uint32_t> starts;
  std::vector<Hop> hops;
};

}  // namespace flitcube
