#pragma once

#include "app/energy/energy_table.h"
#include "app/synth/standard_cells.h"
#include "models/fabric/pin_trace.h"
#include "sw/topology/topology.h"

// Both simulate the router's netlist, and throw InputError if it differs from the router.
namespace flitcube {

// Under random traffic of its own. The result is kept in the cache. Of `options`, only those for
// the RTL count.
EnergyTable measure_energy_table(const CellRouter& cells, const RouterConfig& router,
                                 unsigned link_ports, const FabricOptions& options);

// What all the routers of a run spent on switching in `cycles` from `first` on, in picojoules.
double measure_run(const CellRouter& cells, const RouterConfig& router, const Topology& topology,
                   const PinTrace& pins, Cycle first, Cycle cycles);

}  // namespace flitcube
