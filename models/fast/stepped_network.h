#pragma once

#include <memory>

#include "models/fabric/network.h"

namespace flitcube {

// What `fast` runs where the accelerator has no shortcut: plain routers, links and interfaces, each
// stepped in every cycle, without SystemC. Throws InputError if they would not fit in memory.
std::unique_ptr<Network> make_stepped_network(const NetworkContext& context);

}  // namespace flitcube
