#pragma once

#include <string_view>

#include "sw/routing/routing.h"

namespace flitcube {

// Throws InputError, in the name of `policy`, unless the topology's own routes can be taken twice
// in a row without deadlock: first in the lower class of virtual channel, then in the upper.
void require_two_legs(const RoutingContext& context, std::string_view policy);

// Such a route, by way of a random endpoint. A network with switches would pay most for the links
// that lead only to that endpoint, so there the route turns as soon as it would have to come back.
void append_two_legs(const Topology& topology, NodeId source, NodeId target, Random& random,
                     Route& route);

}  // namespace flitcube
