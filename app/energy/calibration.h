#pragma once

#include "app/energy/energy_table.h"
#include "app/energy/gate_model.h"
#include "models/fabric/fabric_options.h"

namespace flitcube {

// Simulates `model` under many loads, and finds the price of each event. It leaves out what needs
// no simulation, such as the area. Of `options`, only those for the RTL count. Throws InputError if
// the netlist differs from the router.
EnergyTable calibrate(const GateModel& model, double volts, const RouterConfig& router,
                      unsigned link_ports, const FabricOptions& options);

}  // namespace flitcube
