#pragma once

#include "sw/topology/channel_table.h"

namespace flitcube {

// A hypercube or BH, with the table of its working channels.
struct Wiring {
  explicit Wiring(const Topology& network)
      : topology(network), geometry(network.geometry().value()), channels(network) {}

  unsigned level_of(NodeId node) const { return node >> geometry.address_bits(); }

  const Topology& topology;
  Geometry geometry;
  ChannelTable channels;
};

}  // namespace flitcube
