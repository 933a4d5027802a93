#pragma once

#include "sw/topology/make_topology.h"

namespace flitcube {

// As without_links(), but any route table waits until a route is asked for. So `context` must
// outlive the network.
std::unique_ptr<Topology> with_failed_links(std::unique_ptr<Topology> topology,
                                            const std::vector<Edge>& failed,
                                            const Context& context);

}  // namespace flitcube
