#include <fmt/core.h>

#include <algorithm>

#include "app/io/json.h"
#include "app/synth/synthesis.h"
#include "sw/base/input_error.h"
#include "sw/base/text.h"
#include "sw/host/build_cache.h"
#include "sw/host/tool.h"

namespace flitcube {
namespace {

// On a fuller part the placer searches for many minutes, and mostly in vain.
constexpr std::uint64_t kFullestPercent = 90;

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

Frequency run_nextpnr(const Tool& nextpnr, std::vector<std::string> arguments, const Device& device,
                      const std::filesystem::path& folder) {
  const auto report = [&] { return read_json(folder / "report.json"); };
  const std::string failure = "nextpnr-ice40 cannot place and route the router";

  arguments.emplace_back("--pack-only");
  nextpnr.run_or_throw(arguments, folder, failure);
  const std::uint64_t cells = report().at("utilization").at("ICESTORM_LC").at("used");
  if (!has_room(device, cells)) return too_many_cells(device, cells);

  arguments.pop_back();
  const ToolResult result = nextpnr.run(arguments, folder);
  if (result.ok) return {.mhz = report().at("fmax").front().at("achieved").get<double>()};
  if (result.output.find("ERROR: Unable to") == std::string::npos) {
    throw InputError(failure + ':' + first_errors(result.output));
  }
  return too_large(device,
                   fmt::format("its {} logic cells have no legal placement", with_commas(cells)));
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

  const Tool nextpnr("nextpnr-ice40", "nextpnr-ice40");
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
  const auto entry = cached_folder("timing", key, [&](const std::filesystem::path& folder) {
    const StatusLine status("placing and routing with nextpnr");
    const Frequency found = run_nextpnr(nextpnr, arguments, device, folder);
    const Json result = found.mhz ? Json(*found.mhz) : Json(found.why_not);
    write_sources({{"result.json", json_text(result)}}, folder);
  });
  const auto result = read_json(entry / "result.json");
  if (result.is_string()) return {.why_not = result.get<std::string>()};
  return {.mhz = result.get<double>()};
}

}  // namespace flitcube
