#pragma once

#include <memory>

#include "models/pins/signal_network.h"

namespace flitcube {

// The `pins`, `rtl` and `cosim` engines: a netlist in a SystemC kernel of its own, which runs half
// a cycle at a time.
std::unique_ptr<Network> make_own_kernel_network(const NetworkContext& context,
                                                 RouterSourceMaker make_source);

}  // namespace flitcube
