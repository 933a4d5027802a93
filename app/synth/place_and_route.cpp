#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "app/io/json.h"
#include "app/synth/synthesis.h"
#include "app/terminal/program_context.h"
#include "sw/base/input_error.h"
#include "sw/base/text.h"
#include "sw/tools/build_cache.h"
#include "sw/tools/tool.h"

namespace flitcube {
namespace {

// On a fuller part the placer searches for many minutes, and mostly in vain.
constexpr std::uint64_t kFullestPercent = 90;
constexpr std::uint64_t kCrowdedPercent = 75;

Frequency too_large(const Device& device, const std::string& need) {
  return {.why_not = fmt::format("the router is too large for the {}: {}; try fewer ports, or "
                                 "lower router.flit_bytes, router.buffer_flits or router.vcs",
                                 device.name, need)};
}

Frequency too_many_cells(const Device& device, std::uint64_t cells) {
  return too_large(
      device, fmt::format("it needs {} logic cells or more, and {}% of the part's {} can be placed",
                          with_commas(cells), kFullestPercent, with_commas(device.logic_cells)));
}

bool has_room(const Device& device, std::uint64_t cells) {
  return cells * 100 <= device.logic_cells * kFullestPercent;
}

Json read_json(const std::filesystem::path& file) { return parse_json(read_cached(file), file); }

// nextpnr has failed on a part that is nearly full. That is no result to keep.
struct Crowded : std::exception {
  explicit Crowded(std::uint64_t its_cells) : cells(its_cells) {}
  std::uint64_t cells;
};

std::uint64_t packed_cells(const std::filesystem::path& folder) {
  return read_json(folder / "report.json").at("utilization").at("ICESTORM_LC").at("used");
}

void run_nextpnr(const Tool& nextpnr, std::vector<std::string> arguments, const Device& device,
                 const std::filesystem::path& folder) {
  const std::string failure = "nextpnr-ice40 cannot place and route the router";
  arguments.emplace_back("--pack-only");
  nextpnr.run_or_throw(arguments, folder, failure);
  const std::uint64_t cells = packed_cells(folder);
  if (!has_room(device, cells)) return;

  arguments.pop_back();
  const ToolResult result = nextpnr.run(arguments, folder);
  if (result.ok) return;
  if (cells * 100 > device.logic_cells * kCrowdedPercent) throw Crowded(cells);
  throw InputError(failure + ':' + first_errors(result.output));
}

// nextpnr names a bit of the router's `wire` as `u_router.wire[3]`.
GateNetlist::Signal signal_on(const GateNetlist& netlist, std::string_view net) {
  constexpr std::string_view kRouter = "u_router.";
  if (net.starts_with(kRouter)) net.remove_prefix(kRouter.size());
  std::size_t bit = 0;
  auto wire = netlist.wires.find(std::string(net));
  if (wire == netlist.wires.end() && net.ends_with(']')) {
    bit = std::stoul(std::string(net.substr(net.rfind('[') + 1)));
    wire = netlist.wires.find(std::string(net.substr(0, net.rfind('['))));
  }
  if (wire == netlist.wires.end() || bit >= wire->second.size()) return {};
  return netlist.signals[wire->second[bit]];
}

// Each net is charged with the cell that drives it, and with its routing.
std::vector<PathStep> critical_path_in(const Json& report, const MappedRouter& router) {
  const GateNetlist netlist(router.harnessed, "flitcube_router");
  std::vector<PathStep> path;
  for (const Json& found : report.at("critical_paths")) {
    if (found.at("from") != found.at("to")) continue;
    double ns = 0;
    for (const Json& step : found.at("path")) {
      ns += step.at("delay").get<double>();
      const GateNetlist::Signal signal = signal_on(netlist, step.value("net", ""));
      if (!signal.module.empty()) extend_path(path, signal, std::exchange(ns, 0));
    }
    if (!path.empty()) path.back().ns += ns;
  }
  return path;
}

}  // namespace

std::vector<Device> known_devices() {
  return {{"ice40-hx8k", "--hx8k", "ct256", 7680, 32},
          {"ice40-lp8k", "--lp8k", "cm225", 7680, 32},
          {"ice40-up5k", "--up5k", "sg48", 5280, 30},
          {"ice40-hx1k", "--hx1k", "tq144", 1280, 16}};
}

Frequency place_and_route(const MappedRouter& router, const Device& device, std::uint64_t seed) {
  const std::uint64_t fewest_cells = std::max(router.area.luts, router.area.flip_flops);
  if (!has_room(device, fewest_cells)) return too_many_cells(device, fewest_cells);
  if (router.area.block_rams > device.block_rams) {
    return too_large(device, fmt::format("it needs {} block RAMs, and the part has {}",
                                         with_commas(router.area.block_rams), device.block_rams));
  }

  const Tool nextpnr("nextpnr-ice40", "nextpnr-ice40", program_context());
  const std::vector<std::string> arguments{device.flag,
                                           "--package",
                                           device.package,
                                           "--json",
                                           router.harnessed,
                                           "--report",
                                           "report.json",
                                           "--seed",
                                           std::to_string(seed % 0x7fffffff),
                                           "--freq",
                                           "100",
                                           "--timing-allow-fail",
                                           "--log",
                                           "nextpnr.log",
                                           "--quiet"};
  const std::string key = joined(arguments, " ") + nextpnr.identity();
  try {
    const auto fill = [&](const std::filesystem::path& folder) {
      const WorkPhase status(program_context(), "placing and routing with nextpnr");
      run_nextpnr(nextpnr, arguments, device, folder);
    };
    const auto entry = cached_folder("placed", key, fill, program_context());
    const std::uint64_t cells = packed_cells(entry);
    if (!has_room(device, cells)) return too_many_cells(device, cells);
    const Json report = read_json(entry / "report.json");
    return {.mhz = report.at("fmax").front().at("achieved").get<double>(),
            .critical_path = critical_path_in(report, router)};
  } catch (const Crowded& failure) {
    return too_large(device,
                     fmt::format("nextpnr failed on its {} logic cells, of the part's {}",
                                 with_commas(failure.cells), with_commas(device.logic_cells)));
  }
}

}  // namespace flitcube
