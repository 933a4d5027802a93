#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "sw/topology/channel_table.h"

namespace flitcube {

// Of a link of a cube, BH, mesh or torus. The links between a BH's levels come after the others.
inline std::optional<unsigned> dimension_of(const Topology& topology, Port port) {
  if (const auto geometry = topology.geometry())
    return std::min<unsigned>(port, geometry->address_bits());
  return topology.sides().empty() ? std::nullopt : std::optional(port / 2U);
}

// The dimension of each channel, numbered from 0, if the graph is a product like a mesh, a torus or
// a hypercube, however its nodes are numbered. Most other graphs get one dimension.
std::vector<unsigned> find_dimensions(const ChannelTable& all_links);

}  // namespace flitcube
