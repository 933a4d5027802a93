#include "app/energy/measure.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "app/energy/calibration.h"
#include "app/energy/netlist_run.h"
#include "app/synth/router_kinds.h"
#include "app/terminal/program_context.h"
#include "sw/base/files.h"
#include "sw/base/input_error.h"
#include "sw/base/text.h"
#include "sw/tools/build_cache.h"

namespace flitcube {
namespace {

// Rises with each change to the method, so that the cache's tables are measured again.
constexpr const char* kMethodVersion = "3";
constexpr std::uint64_t kMaxNetlistCycles = 1'000'000;

}  // namespace

NetworkCells::NetworkCells(const Topology& topology, const RouterConfig& router,
                           FabricOptions options, const CellLibrary& library)
    : topology_(topology), options_(std::move(options)) {
  for (const RouterConfig& kind : router_kinds(topology, router)) {
    kinds_.push_back({{kind, topology.port_count(), options_, library}});
  }
}

double NetworkCells::fmax_mhz() const {
  double mhz = HUGE_VAL;
  for (const Kind& kind : kinds_) mhz = std::min(mhz, time_cells(kind.cells).mhz());
  return mhz;
}

EnergyTables NetworkCells::tables() {
  EnergyTables tables{table_of(kinds_.front())};
  if (kinds_.size() > 1) tables.switches = table_of(kinds_.back());
  return tables;
}

EnergyTable NetworkCells::table_of(Kind& kind) const {
  const std::string key = kind.cells.folder.filename().string() + kMethodVersion;
  const auto fill = [&](const std::filesystem::path& folder) {
    const WorkPhase status(program_context(), "measuring the router's energy, once");
    const unsigned links = topology_.port_count();
    EnergyTable table =
        calibrate(kind.model(), kind.cells.library.volts, kind.cells.router, links, options_);
    table.leakage_mw = kind.cells.leakage_mw;
    table.area_um2 = kind.cells.area_um2;
    table.fmax_mhz = time_cells(kind.cells).mhz();
    table.router = router_description(kind.cells.router, links);
    write_file(folder / "table.toml", energy_tables_text({table}));
  };
  const auto entry = cached_folder("energy", key, fill, program_context());
  return read_energy_tables(LineReader::from_text("table.toml", read_cached(entry / "table.toml")))
      .first;
}

double NetworkCells::measure_run(const PinTrace& pins, Cycle first, Cycle cycles) {
  std::vector<std::pair<Kind*, std::vector<NodeId>>> groups;
  for (NodeId node = 0; node < topology_.node_count(); ++node) {
    if (!topology_.has_router(node)) continue;
    Kind* const kind = node < topology_.endpoint_count() ? &kinds_.front() : &kinds_.back();
    if (groups.empty() || groups.back().first != kind ||
        groups.back().second.size() == NetlistRun::kMostRouters) {
      groups.push_back({kind, {}});
    }
    groups.back().second.push_back(node);
  }
  if (pins.is_truncated || first + cycles > kMaxNetlistCycles / groups.size()) {
    throw InputError(fmt::format(
        "--energy-netlist takes up to {} cycles of {} routers, and {} flits and credits on their "
        "inputs; shorten the run",
        with_commas(kMaxNetlistCycles), NetlistRun::kMostRouters,
        with_commas(PinTrace::kMaxSamples)));
  }
  const WorkPhase status(program_context(), "simulating the netlist");
  double pj = 0;
  for (const auto& [kind, nodes] : groups) {
    NetlistRun run(kind->model(), kind->cells.router, topology_.port_count(), pins, nodes);
    run.run_to(first);
    pj += run.run_to(first + cycles).energy.total();
  }
  return pj;
}

}  // namespace flitcube
