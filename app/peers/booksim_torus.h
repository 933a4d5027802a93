#pragma once

#include <memory>

#include "sw/routing/routing.h"

namespace flitcube {

// BookSim's dimension order on a healthy torus with `side` nodes in each ring. Half-way round a
// ring, it goes either way at random. In each ring, a packet to a lower coordinate takes the upper
// class of virtual channel, and the others the lower.
std::shared_ptr<const Routing> booksim_torus_routing(unsigned side);

}  // namespace flitcube
