#include "app/io/program_context.h"

#include "sw/base/status_line.h"

namespace flitcube {

const Context& program_context() { return kStatusContext; }

}  // namespace flitcube
