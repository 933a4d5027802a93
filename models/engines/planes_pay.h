#pragma once

#include "models/fast/planes/sliced_network.h"

namespace flitcube {

// Whether the accelerator's planes are likely to be quicker than its lanes. Lanes take time for
// each flit, and planes for each block of routers, however few flits it has.
bool planes_pay(const Topology& topology, const RouterConfig& router, ExpectedWork work,
                const sliced::Slicing& slicing);

}  // namespace flitcube
