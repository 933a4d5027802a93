#pragma once

#include "sw/base/context.h"

namespace flitcube {

// What the program lends to the library: phases go to the status line, and inputs to their record.
const Context& program_context();

}  // namespace flitcube
