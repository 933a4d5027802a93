#pragma once

#include <utility>
#include "sw/planner/send_timing.h"

namespace flitcube {

// A hypercube or BH, with the table of its working channels.
struct Wiring {
  explicit Wiring(const Topology& network, ChannelRates link_rates = {})
      : topology(network),
        geometry(network.geometry().value()),
        channels(network),
        rates(std::move(link_rates)) {}

  unsigned level_of(NodeId node) const { return node >> geometry.address_bits(); }
  double rate(ChannelId id) const { return rates.empty() ? 1 : rates[id]; }

  const Topology& topology;
  Geometry geometry;
  ChannelTable channels;
  ChannelRates rates;
};

}  // namespace flitcube
