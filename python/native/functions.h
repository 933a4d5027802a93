#pragma once

#include <pybind11/pybind11.h>

#include "app/cli/invocation.h"

namespace flitcube::python {

// `functions` has the patterns under their keys, and a routing under kListedRouting. It must
// outlive the result, which takes the interpreter's lock for each call.
OwnFunctions own_functions(const pybind11::dict& functions);

}  // namespace flitcube::python
