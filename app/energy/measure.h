#pragma once

#include <deque>
#include <optional>

#include "app/energy/energy_table.h"
#include "app/energy/gate_model.h"
#include "app/synth/standard_cells.h"
#include "models/fabric/pin_trace.h"
#include "sw/topology/topology.h"

namespace flitcube {

// The routers of a network in standard cells. Whatever simulates them throws InputError if they
// differ from the routers of a fabric.
class NetworkCells {
 public:
  // `topology` and `library` must outlive it. Of `options`, only those for the RTL count.
  NetworkCells(const Topology& topology, const RouterConfig& router, FabricOptions options,
               const CellLibrary& library);

  // As router_kinds() numbers them.
  const CellRouter& kind(std::size_t index) const { return kinds_[index].cells; }
  // Of the slowest.
  double fmax_mhz() const;
  // Under random traffic of their own. The result is kept in the cache.
  EnergyTables tables();
  // What all of them spent on switching in `cycles` of a run from `first` on, in picojoules.
  double measure_run(const PinTrace& pins, Cycle first, Cycle cycles);

 private:
  struct Kind {
    CellRouter cells;
    std::optional<GateModel> built_model;

    const GateModel& model() { return built_model ? *built_model : built_model.emplace(cells); }
  };

  EnergyTable table_of(Kind& kind) const;

  const Topology& topology_;
  FabricOptions options_;
  std::deque<Kind> kinds_;
};

}  // namespace flitcube
