#pragma once

#include <vector>

#include "sw/topology/channel_table.h"

namespace flitcube {

// The dimension of each channel, numbered from 0, if the graph is a product like a mesh, a torus or
// a hypercube, however its nodes are numbered. Most other graphs get one dimension.
std::vector<unsigned> find_dimensions(const ChannelTable& all_links);

}  // namespace flitcube
