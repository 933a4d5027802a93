#include "app/energy/gate_model.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/terminal/program_context.h"
#include "sw/base/input_error.h"
#include "sw/tools/build_cache.h"
#include "sw/tools/tool.h"

namespace flitcube {
namespace {

constexpr const char* kGateScript = R"(
read_liberty -ignore_miss_func -ignore_miss_dir -ignore_miss_data_latch ../{0}/cells.lib
read_json ../{0}/netlist.json
hierarchy -check -top flitcube_netlist
flatten
delete t:$scopeinfo
dfflegalize -cell $_DFF_P_ x -cell $_DFFSR_PPP_ x -cell $_DLATCH_P_ x
techmap -map steps.v
techmap
setundef -undriven -zero
aigmap
write_aiger -zinit -vmap names.txt circuit.aig
)";

// Each register sees its own clock, gated or not. A latch shows its input a step late, which
// breaks the loop from a register to its own gate, and changes nothing that passes a clock gate.
constexpr const char* kRegistersInSteps = R"(
module \$_DFFSR_PPP_ (input C, S, R, D, output Q);
  wire c, d, q;
  \$_FF_ was_c (.D(C), .Q(c));
  \$_FF_ was_d (.D(D), .Q(d));
  \$_FF_ was_q (.D(Q), .Q(q));
  assign Q = ~R & (S | (C & ~c ? d : q));
endmodule
module \$_DFF_P_ (input C, D, output Q);
  \$_DFFSR_PPP_ _TECHMAP_REPLACE_ (.C(C), .S(1'b0), .R(1'b0), .D(D), .Q(Q));
endmodule
module \$_DLATCH_P_ (input E, D, output Q);
  \$_FF_ held (.D(E ? D : Q), .Q(Q));
endmodule
)";

std::filesystem::path reduce_to_circuit(const CellRouter& router) {
  const Tool yosys("yosys", "yosys", program_context());
  const SourceFiles inputs{
      {"steps.v", kRegistersInSteps},
      {"gates.ys", fmt::format(fmt::runtime(kGateScript), router.folder.filename().string())}};
  const auto fill = [&](const std::filesystem::path& folder) {
    const WorkPhase status(program_context(), "preparing the netlist for simulation");
    write_sources(inputs, folder);
    yosys.run_or_throw({"-q", "gates.ys"}, folder, "the router's cells cannot be simulated");
  };
  return cached_folder("gates", fingerprint(inputs), fill, program_context());
}

// By net; 0, the constant, for one that drives nothing.
std::vector<Literal> literals_of(const GateNetlist& netlist, const std::string& names) {
  std::vector<Literal> literals(netlist.signals.size());
  for (const auto& [kind, literal, bit, name] : read_aiger_names(names)) {
    const auto wire = netlist.wires.find(name);
    if (kind != "wire" || wire == netlist.wires.end() || bit >= wire->second.size()) continue;
    if (wire->second[bit] != 0) literals[wire->second[bit]] = literal;
  }
  return literals;
}

Net output_of(const GateNetlist::Cell& cell) {
  const auto pin = std::ranges::find(cell.pins, true, &GateNetlist::Pin::is_output);
  return pin == cell.pins.end() ? 0 : pin->net;
}

// By net, the part of its driver. That goes by the names of instances, so in RTL that has other
// names, all is arbitration.
std::vector<Energy::Part> parts_of(const CellRouter& router) {
  const GateNetlist& netlist = router.netlist;
  std::vector<Energy::Part> parts;
  for (const GateNetlist::Signal& signal : netlist.signals) {
    const auto is_in = [&](const char* name) {
      return signal.module.find(name) != std::string::npos;
    };
    const bool carries = is_in("u_word_") || is_in("u_before_crossbar") || is_in("u_choose_vc");
    const bool reads = signal.name == "front_o" || signal.name.ends_with("early_q");
    parts.push_back(is_in("u_buffer") ? reads ? Energy::kRead : Energy::kWrite
                    : carries         ? Energy::kCrossbar
                                      : Energy::kArbitration);
  }
  return parts;
}

// By net. Each cell pays for charging its own inputs, and for what it spends inside.
std::vector<Energy> toggle_costs(const CellRouter& router) {
  const CellLibrary& library = router.library;
  const std::vector<double> slews = time_cells(router).slews_ns;
  const std::vector<Energy::Part> parts = parts_of(router);
  std::vector<double> loads(slews.size());
  for (const GateNetlist::Cell* cell : router.cells) {
    for (const GateNetlist::Pin& pin : cell->pins) {
      if (!pin.is_output)
        loads[pin.net] += library.cells.at(cell->type).pins.at(pin.name).capacitance_pf;
    }
  }
  std::vector<Energy> costs(slews.size());
  bool has_curves = false;
  for (const GateNetlist::Cell* cell : router.cells) {
    for (const GateNetlist::Pin& pin : cell->pins) {
      const LibraryCell::Pin& kind = library.cells.at(cell->type).pins.at(pin.name);
      double pj = pin.is_output ? 0 : kind.capacitance_pf * library.volts * library.volts / 2;
      for (const EnergyCurve& curve : kind.curves) {
        const auto cause =
            std::ranges::find(cell->pins, curve.related_pin, &GateNetlist::Pin::name);
        const Net changed = pin.is_output && cause != cell->pins.end() ? cause->net : pin.net;
        pj += curve.weight *
              curve.at(loads[pin.is_output ? pin.net : output_of(*cell)], slews[changed]);
        has_curves = true;
      }
      costs[pin.net].pj[parts[output_of(*cell)]] += pj;
    }
  }
  if (!has_curves || library.volts <= 0) {
    throw InputError(library.file + ": energy needs the library's nom_voltage and internal_power");
  }
  return costs;
}

}  // namespace

GateModel::GateModel(const CellRouter& router) {
  const std::vector<Energy> costs = toggle_costs(router);
  const std::filesystem::path folder = reduce_to_circuit(router);
  circuit = read_aiger(read_cached(folder / "circuit.aig"));
  const std::vector<Literal> literals =
      literals_of(router.netlist, read_cached(folder / "names.txt"));
  for (Net net = 1; net < literals.size(); ++net) {
    if (costs[net].total() != 0) nets.push_back({literals[net], costs[net]});
  }
  for (const auto& [name, bits] : router.netlist.wires) {
    if (name.find_first_of(".$") != name.npos) continue;
    for (const Net net : bits) ports[name].push_back(literals[net]);
  }
}

}  // namespace flitcube
