#pragma once

#include <memory>
#include <string_view>

#include "sw/base/context.h"
#include "sw/routing/routing.h"
#include "sw/topology/topology.h"

namespace flitcube {

// Whether the routes of `topology` are as short as planned ones would be, and about as even. If
// not, the program's defaults are `minimal` routing and two virtual channels.
bool own_routes_suffice(const Topology& topology);

// The same network, whose own routes are those of `routing` for a `router.vcs` of `vcs`. Throws
// InputError unless that policy keeps to one route for each pair of endpoints. Switches keep the
// routes that they had. `link_cycles` is the fabric's `link.cycles`.
std::unique_ptr<Topology> with_routing(std::shared_ptr<const Topology> topology,
                                       std::string_view routing, unsigned vcs,
                                       unsigned link_cycles = 1,
                                       const Context& context = kNoContext,
                                       const RouteMemo& memo = {});

}  // namespace flitcube
