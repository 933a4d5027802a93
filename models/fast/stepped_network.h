#pragma once

#include <memory>

#include "models/fabric/network.h"

namespace flitcube {

// What `fast` runs for a setting that the accelerator does not know, or for a trace of the pins:
// plain routers, links and interfaces in a simple loop, without SystemC. Throws InputError if they
// would not fit in memory.
std::unique_ptr<Network> make_stepped_network(const NetworkContext& context);

}  // namespace flitcube
