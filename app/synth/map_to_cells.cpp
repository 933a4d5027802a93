#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "app/synth/standard_cells.h"
#include "app/synth/synthesis.h"
#include "app/terminal/program_context.h"
#include "models/rtl/own_parameters.h"
#include "sw/base/input_error.h"
#include "sw/base/text.h"
#include "sw/tools/build_cache.h"
#include "sw/tools/tool.h"

namespace flitcube {
namespace {

// The outputs of modules are kept through ABC, so that gates can be traced to their modules. The
// gates that only drive such a name go afterwards.
constexpr const char* kCellScript = R"(
read_liberty -lib -ignore_miss_dir cells.lib
read_verilog -sv -defer -Iuser_rtl {sources}
chparam {parameters} flitcube_router
hierarchy -check -top flitcube_router
rename -top flitcube_netlist
synth -noabc -run :check
{mark}
setattr -set module_output 1 a:driven_here o:* %i
flatten
delete t:$scopeinfo
opt -full
dfflibmap -liberty cells.lib
techmap -map latch.v
techmap
opt_clean
setattr -set keep 1 a:module_output
abc -liberty cells.lib -constr abc.constraints
opt_clean
rename -hide t:*
rename -enumerate -pattern gate% t:*
json -o netlist.json flitcube_netlist
setattr -unset keep w:*
opt_clean -purge
splitnets
select -write cells.txt flitcube_netlist/t:*
write_verilog -noattr -noexpr -simple-lhs netlist.v
)";

// Yosys maps flip-flops to a library, but not latches.
std::string latch_map(const std::optional<CellLibrary::Latch>& latch) {
  if (!latch) return "module no_latch; endmodule\n";
  std::string text;
  for (const bool when_high : {false, true}) {
    text += fmt::format(
        "module \\$_DLATCH_{}_ (input E, D, output Q);\n"
        "  \\{} _TECHMAP_REPLACE_ (.\\{} ({}E), .\\{} (D), .\\{} (Q));\nendmodule\n",
        when_high ? 'P' : 'N', latch->cell, latch->enable,
        when_high == latch->opens_when_high ? "" : "~", latch->data, latch->output);
  }
  return text;
}

// Flip-flops draw most of a router's power. So one that can gate its clock does, unless `options`
// say otherwise.
FabricOptions with_clock_gates(FabricOptions options) {
  if (std::ranges::count(declared_parameters(router_sources(options.rtl_dir)), kClockGating) != 0) {
    options.rtl_parameters.try_emplace(kClockGating, "1");
  }
  return options;
}

std::filesystem::path map_to_cells(const RtlDesign& design, const CellLibrary& library) {
  if (design.gates_its_clock && !library.latch) {
    throw InputError(
        fmt::format("{}: the clock gates need a latch, which this library lacks; --rtl-param {}=0 "
                    "leaves them out",
                    library.file, kClockGating));
  }
  const Tool yosys("yosys", "yosys", program_context());
  const SourceFiles inputs{
      {"cells.lib", library.text},
      {"latch.v", latch_map(library.latch)},
      {"abc.constraints", fmt::format("set_driving_cell {}\nset_load 0\n", library.buffer)},
      {"synth.ys",
       fmt::format(fmt::runtime(kCellScript), fmt::arg("mark", kMarkDrivenSignals),
                   fmt::arg("sources", joined(compile_order(design.sources, "user_rtl"), " ")),
                   fmt::arg("parameters", yosys_parameters(design.settings) +
                                              yosys_parameters(design.own_parameters)))}};
  const std::string key = design.identity() + fingerprint(inputs) + yosys.identity();
  const auto fill = [&](const std::filesystem::path& folder) {
    write_sources(inputs, folder);
    run_yosys_on(design, yosys, folder);
  };
  return cached_folder("cells", key, fill, program_context());
}

}  // namespace

CellRouter::CellRouter(const RouterConfig& its_router, unsigned link_ports, FabricOptions options,
                       const CellLibrary& its_library)
    : library(its_library),
      router(its_router),
      design(router, link_ports, with_clock_gates(std::move(options))),
      folder(map_to_cells(design, library)),
      netlist(folder / "netlist.json", "flitcube_netlist") {
  const std::string list = read_cached(folder / "cells.txt");
  std::set<std::string_view> live;
  for (const std::string_view line : split(list, "\n"))
    live.insert(line.substr(line.find('/') + 1));
  for (const GateNetlist::Cell& cell : netlist.cells) {
    if (!live.contains(cell.name)) continue;
    const auto kind = library.cells.find(cell.type);
    if (kind == library.cells.end()) {
      throw InputError(fmt::format("{}: the library has no cell for the RTL's {}", library.file,
                                   excerpt(cell.type)));
    }
    cells.push_back(&cell);
    area_um2 += kind->second.area_um2;
    leakage_mw += kind->second.leakage_mw;
    flip_flops += kind->second.is_flip_flop ? 1 : 0;
    latches += kind->second.is_latch ? 1 : 0;
  }
  if (area_um2 <= 0) throw InputError(library.file + ": the library gives its cells no area");
}

}  // namespace flitcube
