#pragma once

#include <algorithm>
#include <array>
#include <bit>

#include "sw/planner/send_timing.h"

namespace flitcube {

// A hypercube or BH, with the table of its working channels.
struct CompactionNetwork {
  // Each address bit, and then each boundary between levels, cuts the network in two.
  static constexpr unsigned kCuts = 2 * kMaxDimensions;

  explicit CompactionNetwork(const Topology& network, ChannelRates link_rates = {});

  unsigned level_of(NodeId node) const { return node >> geometry.address_bits(); }
  double rate(ChannelId id) const { return rates.empty() ? 1 : rates[id]; }
  double path_rate_at_most(NodeId from, NodeId to) const;

  // Calls `visit(cut, whether downwards)` for each that lies between two nodes.
  template <typename Visit>
  void for_each_cut(NodeId from, NodeId to, const Visit& visit) const {
    const NodeId address_mask = (NodeId{1} << geometry.address_bits()) - 1;
    for (NodeId flips = (from ^ to) & address_mask; flips != 0; flips &= flips - 1) {
      const unsigned bit = std::countr_zero(flips);
      visit(bit, (from >> bit & 1) != 0);
    }
    const unsigned high = level_of(std::max(from, to));
    for (unsigned level = level_of(std::min(from, to)); level < high; ++level) {
      visit(kMaxDimensions + level, from > to);
    }
  }

  const Topology& topology;
  Geometry geometry;
  ChannelTable channels;
  ChannelRates rates;
  // Of the channels across each cut, if there are rates.
  std::array<double, kCuts> fastest_across{};
};

}  // namespace flitcube
