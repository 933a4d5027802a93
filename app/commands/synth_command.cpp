#include <fmt/format.h>

#include <cmath>

#include "app/cli/invocation.h"
#include "app/cli/outcome.h"
#include "app/commands/commands.h"
#include "app/energy/measure.h"
#include "app/io/display.h"
#include "app/io/status_line.h"
#include "app/prove/built_check.h"
#include "app/synth/router_kinds.h"
#include "app/synth/standard_cells.h"
#include "app/synth/synthesis.h"
#include "sw/base/text.h"
#include "sw/tools/build_cache.h"

namespace flitcube {
namespace {

Values<std::string> device_name() {
  std::vector<std::string> names = names_in(known_devices());
  std::vector<std::string> lines = names;
  names.emplace_back(kStockLibrary);
  lines.push_back(usage_line(kStockLibrary, "180 nm standard cells"));
  return name_among(names, lines);
}

struct SynthArguments {
  std::string device = known_devices().front().name;
  std::optional<std::string> liberty;
  bool area_only = false;
  std::optional<std::string> netlist;
  std::optional<std::string> energy_table;

  void declare(Options& options) {
    options.add("--device", device, device_name(), "An FPGA, or a library of standard cells");
    options.add("--liberty", liberty, input_file(), "Your own library of standard cells")
        .excludes({"--device"}, "--liberty and {} both say what to build from; give one");
    options.flag("--area-only", area_only,
                 "Leave out the frequency, which takes longest on an FPGA");
    options.add("--netlist", netlist, output_file(), "Write the router's cells as Verilog");
    options.add("--energy-table", energy_table, output_file(),
                "Measure the energy of each event in standard cells, for --energy");
  }
};

using Rows = std::vector<std::vector<std::string>>;

double hundredths(double value) { return std::round(value * 100) / 100; }

void add_frequency(Outcome& outcome, Rows rows, const Frequency& frequency) {
  rows.push_back({"maximum MHz", frequency.mhz ? fmt::format("{:.1f}", *frequency.mhz) : "-"});
  outcome.text += format_table(rows);
  if (!frequency.mhz) {
    outcome.fields["fmax_mhz"] = nullptr;
    outcome.fields["no_fmax_reason"] = frequency.why_not;
    outcome.text += fmt::format("No frequency: {}.\n", frequency.why_not);
    return;
  }
  outcome.fields["fmax_mhz"] = hundredths(*frequency.mhz);
  Json& path = outcome.fields["critical_path"] = Json::array();
  Rows steps{{"critical path, by module", "to the signal", "ns"}};
  for (const auto& [signal, ns] : frequency.critical_path) {
    path.push_back({{"module", signal.module}, {"signal", signal.name}, {"ns", hundredths(ns)}});
    steps.push_back({signal.module, signal.name, fmt::format("{:.2f}", ns)});
  }
  outcome.text += '\n' + format_table(steps);
}

std::string heading(const RouterConfig& kind, unsigned links) {
  return fmt::format("A {} with {} links", kind.ports == Ports::kNone ? "switch" : "router", links);
}

Outcome on_fpga(const SynthArguments& arguments, Invocation& invocation, const RouterConfig& kind) {
  const unsigned links = invocation.topology().port_count();
  const RtlDesign design(kind, links, invocation.fabric);
  if (design.gates_its_clock) {
    throw InputError(
        fmt::format("{} is for standard cells; an FPGA has clock enables", kClockGating));
  }
  const Device device = row_named(known_devices(), arguments.device, "the device");
  const MappedRouter router = synthesize(design);
  const Frequency frequency = arguments.area_only
                                  ? Frequency{.why_not = "--area-only leaves out place and route"}
                                  : place_and_route(router, device, invocation.config.seed);
  if (arguments.netlist) write_output(*arguments.netlist, read_cached(router.netlist));

  Outcome outcome{{{"device", device.name},
                   {"link_ports", links},
                   {"luts", router.area.luts},
                   {"flip_flops", router.area.flip_flops},
                   {"block_rams", router.area.block_rams}},
                  fmt::format("{}, on the {}\n", heading(kind, links), device.name)};
  add_frequency(outcome,
                {{"LUTs", with_commas(router.area.luts)},
                 {"flip-flops", with_commas(router.area.flip_flops)},
                 {"block RAMs", with_commas(router.area.block_rams)}},
                frequency);
  check_built_router(design, kind, links, invocation.config.seed, outcome);
  return outcome;
}

Outcome in_cells(const SynthArguments& arguments, Invocation& invocation,
                 const CellRouter& router) {
  const unsigned links = invocation.topology().port_count();
  const std::string device = arguments.liberty ? router.library.name : arguments.device;
  Frequency frequency{.why_not = "--area-only leaves out the timing"};
  if (!arguments.area_only) {
    const CellTiming timing = time_cells(router);
    frequency = {.mhz = timing.mhz(), .critical_path = timing.critical_path};
  }
  Outcome outcome{
      {{"device", device},
       {"link_ports", links},
       {"area_um2", hundredths(router.area_um2)},
       {"cells", router.cells.size()},
       {"flip_flops", router.flip_flops},
       {"latches", router.latches}},
      fmt::format("{}, in {} without wires\n", heading(router.router, links), excerpt(device))};
  add_frequency(outcome,
                {{"area in um2", with_commas(std::llround(router.area_um2))},
                 {"cells", with_commas(router.cells.size())},
                 {"flip-flops", with_commas(router.flip_flops)},
                 {"latches", with_commas(router.latches)}},
                frequency);
  if (arguments.netlist) write_output(*arguments.netlist, read_cached(router.verilog()));
  check_built_router(router.design, router.router, links, invocation.config.seed, outcome);
  return outcome;
}

Outcome run_synth(const SynthArguments& arguments, Invocation& invocation) {
  const Topology& topology = invocation.topology();
  std::optional<CellLibrary> library;
  if (arguments.liberty || arguments.device == kStockLibrary) {
    library.emplace(LineReader(arguments.liberty ? std::filesystem::path(*arguments.liberty)
                                                 : stock_library_file()));
  } else if (arguments.energy_table) {
    throw InputError("--energy-table needs standard cells: --device osu018, or --liberty FILE");
  }
  const std::vector<RouterConfig> kinds = router_kinds(topology, invocation.config.router);
  std::optional<NetworkCells> cells;
  if (library) cells.emplace(topology, invocation.config.router, invocation.fabric, *library);
  const auto build = [&](const SynthArguments& wishes, std::size_t kind) {
    return cells ? in_cells(wishes, invocation, cells->kind(kind))
                 : on_fpga(wishes, invocation, kinds[kind]);
  };
  const std::string table =
      arguments.energy_table ? energy_tables_text(cells.value().tables()) : "";
  Outcome outcome = build(arguments, 0);
  if (kinds.size() > 1) {
    SynthArguments for_switch = arguments;
    for_switch.netlist.reset();
    const Outcome of_switch = build(for_switch, 1);
    outcome.fields["switch"] = of_switch.fields;
    outcome.text += '\n' + of_switch.text;
    if (!of_switch.ok) outcome.fields["ok"] = outcome.ok = false;
    if (outcome.notices.empty()) outcome.notices = of_switch.notices;
  }
  if (arguments.energy_table) {
    write_output(*arguments.energy_table, table);
    outcome.text += '\n' + table;
  }
  return outcome;
}

}  // namespace

Command synth_command() {
  return {.name = "synth",
          .summary = "Measure a router's area and frequency, on an FPGA or in standard cells",
          .example = "--topology cube:3 --set router.buffer_flits=4",
          .declare = with_options<SynthArguments, run_synth>,
          .abilities = {.reads_rtl = true}};
}

}  // namespace flitcube
