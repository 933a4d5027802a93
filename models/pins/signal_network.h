#pragma once

#include <memory>

#include "models/fabric/fabric_options.h"
#include "models/fabric/network.h"

namespace flitcube {

// The `pins`, `rtl` and `cosim` engines: a SystemC module for each router, joined by signals.
std::unique_ptr<Network> make_signal_network(const NetworkContext& context,
                                             const FabricOptions& options);

}  // namespace flitcube
