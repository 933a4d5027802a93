#pragma once

#include <cmath>
#include <filesystem>
#include <vector>

#include "app/synth/cell_library.h"
#include "app/synth/gate_netlist.h"
#include "models/rtl/rtl_design.h"

// Each function keeps its result in the cache, and throws InputError if a tool is missing or fails.
namespace flitcube {

// The router in standard cells, with its clock gated unless `options` or its RTL say otherwise.
struct CellRouter {
  CellRouter(const RouterConfig& its_router, unsigned link_ports, FabricOptions options,
             const CellLibrary& its_library);

  std::filesystem::path verilog() const { return folder / "netlist.v"; }

  const CellLibrary& library;
  RouterConfig router;
  RtlDesign design;
  // In the cache.
  std::filesystem::path folder;
  GateNetlist netlist;
  // Of `netlist.cells`, those that drive something.
  std::vector<const GateNetlist::Cell*> cells;
  double area_um2 = 0;
  double leakage_mw = 0;
  std::uint64_t flip_flops = 0;
  std::uint64_t latches = 0;
};

struct CellTiming {
  double period_ns = 0;
  std::vector<PathStep> critical_path;
  // By net.
  std::vector<double> slews_ns;

  // To the hundredth, as it is printed, so that users can give it back as their clock.
  double mhz() const { return std::round(100'000 / period_ns) / 100; }
};

// By OpenSTA, with an ideal clock and no wires.
CellTiming time_cells(const CellRouter& router);

}  // namespace flitcube
