#pragma once

#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "sw/topology/topology.h"

namespace flitcube {

using Edge = std::pair<NodeId, NodeId>;

// `cube:N` or `bh:H,K,S`. Throws InputError with the rule that `name` breaks.
std::unique_ptr<Topology> make_topology(std::string_view name);

// Throws InputError for a link that does not exist, or naming a node that is cut off.
std::unique_ptr<Topology> without_links(std::unique_ptr<Topology> topology,
                                        const std::vector<Edge>& failed);

}  // namespace flitcube
