#include <fmt/format.h>

#include <cmath>

#include "app/cli/invocation.h"
#include "app/cli/outcome.h"
#include "app/commands/commands.h"
#include "app/energy/measure.h"
#include "app/prove/built_check.h"
#include "app/synth/area_estimate.h"
#include "app/synth/router_kinds.h"
#include "app/synth/standard_cells.h"
#include "app/synth/synthesis.h"
#include "app/terminal/results_text.h"
#include "app/terminal/status_line.h"
#include "models/engines/engines.h"
#include "sw/base/text.h"
#include "sw/tools/build_cache.h"
#include "tb/results/run_figures.h"

namespace flitcube {
namespace figures {
namespace {

constexpr Text kDevice{"device", units::kNone, "the FPGA or the library of cells"};
constexpr Whole kLinkPorts{"link_ports", units::kNone, "of the router"};
constexpr Whole kLuts{"luts", {"LUTs"}, "of one router", kLower, "LUTs"};
constexpr Real kCellArea{"area_um2", units::kArea, "of one router, without wires", kLower, "area"};
constexpr Real kEstimatedArea{"estimated_area_um2", units::kArea,
                              "of one router, without wires; from a fit, not from its synthesis",
                              kLower, "estimated area"};
constexpr Group kEstimateError{
    "estimate_error",
    units::kNone,
    "on synthesized routers that were not fitted",
    kNeither,
    "its error",
    "{mean} on average and {worst} at worst (from {lowest} to {highest}), "
    "on {routers} routers that were not fitted"};
constexpr Real kMeanError{"mean", units::kShare, "of the synthesized area, either way"};
constexpr Real kWorstError{"worst", units::kShare, "of the synthesized area, either way"};
constexpr Real kLowestError{"lowest", units::kShare, "below zero if the estimate was too small"};
constexpr Real kHighestError{"highest", units::kShare, "above zero if the estimate was too large"};
constexpr Whole kHeldOut{"routers", units::kNone, "on which it was measured"};
constexpr Whole kCells{"cells", units::kNone, "of one router", kLower, "cells"};
constexpr Whole kFlipFlops{"flip_flops", units::kNone, "of one router", kLower, "flip-flops"};
constexpr Whole kLatches{"latches", units::kNone, "of one router", kLower, "latches"};
constexpr Whole kBlockRams{"block_rams", units::kNone, "of one router", kLower, "block RAMs"};
constexpr Real kFmax{"fmax_mhz", units::kMegahertz, "its fastest clock", kHigher, "maximum MHz"};
constexpr Text kNoFmaxReason{"no_fmax_reason", units::kNone, "why there is no fmax_mhz"};
constexpr Rows kCriticalPath{"critical_path", units::kNone, "the gates that set fmax_mhz"};
constexpr Text kModule{"module", units::kNone, "of the RTL", kNeither, "critical path, by module"};
constexpr Text kSignal{"signal", units::kNone, "the nearest signal that its gates drive", kNeither,
                       "to the signal"};
constexpr Real kPathDelay{"ns", {"ns"}, "spent in the module", kLower, "ns"};
constexpr Group kOfSwitch{"switch", units::kNone, "the keys of the network's switch"};

}  // namespace
}  // namespace figures

namespace {

Values<std::string> device_name() {
  std::vector<std::string> names = names_in(known_devices());
  std::vector<std::string> lines = names;
  names.emplace_back(kStockLibrary);
  lines.push_back(usage_line(kStockLibrary, "180 nm standard cells"));
  return name_among(names, lines);
}

struct SynthArguments {
  Defaulted<std::string> device{known_devices().front().name};
  std::optional<std::string> liberty;
  bool area_only = false;
  bool estimate = false;
  std::optional<std::string> netlist;
  std::optional<std::string> energy_table;

  void declare(Options& options) {
    options.add("--device", device, device_name(), "An FPGA, or a library of standard cells");
    options.add("--liberty", liberty, input_file(), "Your own library of standard cells")
        .excludes({"--device"}, "--liberty and {} both say what to build from; give one");
    options.flag("--area-only", area_only,
                 "Leave out the frequency, which takes longest on an FPGA");
    options.flag("--estimate", estimate, "Estimate the area in osu018 at once, with no synthesis")
        .excludes({"--liberty", "--netlist", "--energy-table"},
                  "{} needs a synthesis, and --estimate runs none");
    options.add("--netlist", netlist, output_file(), "Write the router's cells as Verilog");
    options.add("--energy-table", energy_table, output_file(),
                "Measure the energy of each event in standard cells, for --energy");
  }
};

double hundredths(double value) { return std::round(value * 100) / 100; }

Outcome outcome_of(const std::string& title, Results own, const Frequency& frequency) {
  using namespace figures;
  Table path;
  for (const auto& [signal, ns] : frequency.critical_path) {
    path.emplace_back()
        .set(kModule, signal.module)
        .set(kSignal, signal.name)
        .set(kPathDelay, hundredths(ns));
  }
  if (frequency.mhz) {
    own.set(kFmax, hundredths(*frequency.mhz)).set(kCriticalPath, path);
  } else {
    own.set(kFmax, std::nullopt).set(kNoFmaxReason, frequency.why_not);
  }
  Outcome outcome{.text =
                      title + lines_text(own) + worded("[No frequency: {no_fmax_reason}.\n]", own)};
  if (!path.empty()) outcome.text += '\n' + table_text(path, {&kModule, &kSignal, &kPathDelay});
  outcome.add(own);
  return outcome;
}

const char* noun_for(const RouterConfig& kind) {
  return kind.ports == Ports::kNone ? "switch" : "router";
}

std::string heading(const RouterConfig& kind, unsigned links) {
  return fmt::format("A {} with {} links", noun_for(kind), links);
}

Outcome on_fpga(const SynthArguments& arguments, Invocation& invocation, const RouterConfig& kind) {
  const unsigned links = invocation.topology().port_count();
  const RtlDesign design(kind, links, invocation.fabric);
  if (design.gates_its_clock) {
    throw InputError(
        fmt::format("{} is for standard cells; an FPGA has clock enables", kClockGating));
  }
  const Device device = row_named(known_devices(), arguments.device.value, "the device");
  const MappedRouter router = synthesize(design);
  const Frequency frequency = arguments.area_only
                                  ? Frequency{.why_not = "--area-only leaves out place and route"}
                                  : place_and_route(router, device, invocation.config.seed);
  if (arguments.netlist) write_output(*arguments.netlist, read_cached(router.netlist));

  using namespace figures;
  Results own;
  own.set(kDevice, device.name).set(kLinkPorts, links).set(kLuts, router.area.luts);
  own.set(kFlipFlops, router.area.flip_flops).set(kBlockRams, router.area.block_rams);
  Outcome outcome =
      outcome_of(fmt::format("{}, on the {}\n", heading(kind, links), device.name), own, frequency);
  check_built_router(design, kind, links, invocation.config.seed, outcome);
  return outcome;
}

Outcome in_cells(const SynthArguments& arguments, Invocation& invocation,
                 const CellRouter& router) {
  const unsigned links = invocation.topology().port_count();
  const std::string device = arguments.liberty ? router.library.name : arguments.device.value;
  Frequency frequency{.why_not = "--area-only leaves out the timing"};
  if (!arguments.area_only) {
    const CellTiming timing = time_cells(router);
    frequency = {.mhz = timing.mhz(), .critical_path = timing.critical_path};
  }
  using namespace figures;
  Results own;
  own.set(kDevice, device).set(kLinkPorts, links).set(kCellArea, hundredths(router.area_um2));
  own.set(kCells, router.cells.size())
      .set(kFlipFlops, router.flip_flops)
      .set(kLatches, router.latches);
  Outcome outcome = outcome_of(
      fmt::format("{}, in {} without wires\n", heading(router.router, links), excerpt(device)), own,
      frequency);
  if (arguments.netlist) write_output(*arguments.netlist, read_cached(router.verilog()));
  check_built_router(router.design, router.router, links, invocation.config.seed, outcome);
  return outcome;
}

void add_switch(Outcome& outcome, const Outcome& of_switch) {
  outcome.set(figures::kOfSwitch, Json::object());
  outcome.nest({std::string(figures::kOfSwitch.key)}, of_switch);
  outcome.text += '\n' + of_switch.text;
  if (!of_switch.ok) outcome.set_ok(false);
}

Outcome estimated(const AreaFit& fit, const RouterConfig& kind, unsigned links) {
  using namespace figures;
  Results own;
  own.set(kDevice, kStockLibrary).set(kLinkPorts, links);
  own.set(kEstimatedArea, std::round(fit.area_um2(kind, links)));
  const std::vector<std::string> excesses = fit.beyond_held_out(kind, links);
  if (excesses.empty()) {
    const AreaFit::Error error = fit.held_out_error();
    const auto rounded = [](double share) { return std::round(share * 1000) / 1000; };
    own.set(kEstimateError, Results()
                                .set(kMeanError, rounded(error.mean))
                                .set(kWorstError, rounded(error.worst()))
                                .set(kLowestError, rounded(error.lowest))
                                .set(kHighestError, rounded(error.highest))
                                .set(kHeldOut, error.routers));
  } else {
    own.set(kEstimateError, std::nullopt);
    own.notice(fmt::format("The {}'s area is an extrapolation, and its error is unknown: {}.",
                           noun_for(kind), joined(excesses, "; ")));
  }
  return outcome_of(fmt::format("{}, estimated for {} without wires\n", heading(kind, links),
                                excerpt(kStockLibrary)),
                    own, {.why_not = "an estimate gives the area alone"});
}

Outcome run_estimate(const SynthArguments& arguments, Invocation& invocation) {
  if (arguments.device.given && arguments.device.value != kStockLibrary) {
    throw InputError(fmt::format("--estimate is fitted to {} alone; for the {}, use --area-only",
                                 kStockLibrary, arguments.device.value));
  }
  if (has_own_rtl(invocation.fabric)) {
    throw InputError(
        "--estimate is fitted to the shipped RTL; with --rtl-dir or --rtl-param, use --area-only");
  }
  const Topology& topology = invocation.topology();
  const std::vector<RouterConfig> kinds = router_kinds(topology, invocation.config.router);
  const AreaFit fit(shipped_syntheses());
  Outcome outcome = estimated(fit, kinds[0], topology.port_count());
  if (kinds.size() > 1) add_switch(outcome, estimated(fit, kinds[1], topology.port_count()));
  outcome.set(figures::kNotices, outcome.notices);
  return outcome;
}

Outcome run_synth(const SynthArguments& arguments, Invocation& invocation) {
  if (arguments.estimate) return run_estimate(arguments, invocation);
  const Topology& topology = invocation.topology();
  std::optional<CellLibrary> library;
  if (arguments.liberty || arguments.device.value == kStockLibrary) {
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
    add_switch(outcome, build(for_switch, 1));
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
