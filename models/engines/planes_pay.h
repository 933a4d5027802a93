#pragma once

#include "models/fast/planes/sliced_network.h"

namespace flitcube {

// Whether the accelerator's planes are likely to be quicker than its lanes. Lanes take time for
// each flit, and planes for each block of routers, however few flits it has.
// So the planes pay once enough flits are expected for each block. Where no work is expected, the
// lanes are taken.
bool planes_pay(const Topology& topology, const RouterConfig& router, ExpectedWork work,
                const sliced::Slicing& slicing);

}  // namespace flitcube
