#include <fmt/core.h>

#include <cmath>

#include "app/cli/invocation.h"
#include "app/cli/outcome.h"
#include "app/commands/commands.h"
#include "app/io/display.h"
#include "app/synth/synthesis.h"
#include "sw/base/files.h"
#include "sw/base/text.h"
#include "sw/host/build_cache.h"

namespace flitcube {
namespace {

struct SynthArguments {
  std::string device = known_devices().front().name;
  bool area_only = false;
  std::optional<std::string> netlist;

  void declare(Options& options) {
    options.add("--device", device, name_among(known_devices()), "The FPGA");
    options.flag("--area-only", area_only, "Leave out place and route, which takes longest");
    options.add("--netlist", netlist, output_file(), "Write the router's cells as Verilog");
  }
};

Outcome run_synth(const SynthArguments& arguments, Invocation& invocation) {
  const Device device = row_named(known_devices(), arguments.device, "the device");
  const unsigned links = invocation.topology().port_count();
  const MappedRouter router =
      synthesize(RtlDesign(invocation.config.router, links, invocation.fabric));
  const Frequency frequency = arguments.area_only
                                  ? Frequency{.why_not = "--area-only leaves out place and route"}
                                  : place_and_route(router, device, invocation.config.seed);
  if (arguments.netlist) write_file(*arguments.netlist, read_cached(router.netlist));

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
  return {.name = "synth",
          .summary = "Measure a router's area and frequency on an FPGA",
          .example = "--topology cube:3 --set router.buffer_flits=4",
          .declare = with_options<SynthArguments, run_synth>,
          .abilities = {.reads_rtl = true}};
}

}  // namespace flitcube
