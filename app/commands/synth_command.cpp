#include <fmt/core.h>

#include <cmath>

#include "app/commands/commands.h"
#include "app/synth/synthesis.h"
#include "sw/base/files.h"
#include "sw/base/text.h"
#include "sw/host/build_cache.h"

namespace flitcube {
namespace {

std::vector<std::string> device_names() {
  std::vector<std::string> names;
  for (const Device& device : known_devices()) names.push_back(device.name);
  return names;
}

Outcome run_synth(Invocation& invocation) {
  const Device device =
      known_devices()[parse_choice(invocation.text("--device"), "--device", device_names())];
  const unsigned links = invocation.topology().port_count();
  const MappedRouter router =
      synthesize(RtlDesign(invocation.config.router, links, invocation.text("--rtl-dir")));
  const Frequency frequency = invocation.has("--area-only")
                                  ? Frequency{.why_not = "--area-only leaves out place and route"}
                                  : place_and_route(router, device, invocation.config.seed);
  if (invocation.has("--netlist"))
    write_file(invocation.text("--netlist"), read_cached(router.netlist));

  Outcome outcome;
  outcome.fields = {{"device", device.name},
                    {"link_ports", links},
                    {"luts", router.area.luts},
                    {"flip_flops", router.area.flip_flops},
                    {"block_rams", router.area.block_rams},
                    {"fmax_mhz", nullptr}};
  outcome.text =
      fmt::format("A router with {} links, on the {}\n", links, device.name) +
      format_table({{"LUTs", with_commas(router.area.luts)},
                    {"flip-flops", with_commas(router.area.flip_flops)},
                    {"block RAMs", with_commas(router.area.block_rams)},
                    {"maximum MHz", frequency.mhz ? fmt::format("{:.1f}", *frequency.mhz) : "-"}});
  if (frequency.mhz) {
    outcome.fields["fmax_mhz"] = std::round(*frequency.mhz * 100) / 100;
  } else {
    outcome.fields["no_fmax_reason"] = frequency.why_not;
    outcome.text += fmt::format("No frequency: {}.\n", frequency.why_not);
  }
  return outcome;
}

}  // namespace

Command synth_command() {
  return {
      .name = "synth",
      .summary = "Measure a router's area and frequency on an FPGA",
      .example = "--topology cube:3 --set router.buffer_flits=4",
      .options = {{"--device", "The FPGA: " + joined(device_names(), ", "), Option::Kind::kValue,
                   device_names().front()},
                  {"--area-only", "Leave out place and route, which takes longest",
                   Option::Kind::kFlag},
                  {"--netlist", "Write the router's cells as Verilog", Option::Kind::kOutputFile},
                  {"--rtl-dir", "An edited copy of rtl/ to use"}},
      .run = run_synth};
}

}  // namespace flitcube
