#pragma once

#include "models/fabric/fabric_options.h"

namespace flitcube {

// Throws the InputError that building the RTL would, with the name of the option at fault.
void check_rtl_options(const FabricOptions& options);

}  // namespace flitcube
