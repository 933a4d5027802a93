#pragma once

#include <pybind11/pybind11.h>

#include "app/cli/command.h"

namespace flitcube::python {

// Stands for the options of Network and Fabric.
Command handle_command();

// Adds those two classes, and Delivery.
void bind_handles(pybind11::module_& module);

}  // namespace flitcube::python
