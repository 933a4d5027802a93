#include <fmt/format.h>

#include <sstream>

#include "app/synth/standard_cells.h"
#include "app/terminal/program_context.h"
#include "sw/base/input_error.h"
#include "sw/tools/build_cache.h"
#include "sw/tools/tool.h"

namespace flitcube {
namespace {

constexpr double kSlackPeriodNs = 1000;

// The clock falls at once, so the latches of clock gates stand open and a path runs through them.
// OpenSTA exits with 0 whatever happens, so the report gets its name only when it is whole.
constexpr const char* kTimingScript = R"(
proc report {{}} {{
  read_liberty {{{folder}/cells.lib}}
  read_verilog {{{folder}/netlist.v}}
  link_design flitcube_netlist
  create_clock -name clk -period {period} -waveform {{0 {fall}}} clk_i
  set_input_delay 0 -clock clk [delete_from_list [all_inputs] [get_ports clk_i]]
  set out [open partial.txt w]
  set worst ""
  set registers [all_registers -edge_triggered -data_pins]
  foreach search [list [list -to $registers] {{-path_group **clock_gating_default**}}] {{
    foreach end [find_timing_paths {{*}}$search] {{
      set slack [get_property $end slack]
      if {{$worst eq "" || $slack < $worst}} {{ set worst $slack; set points [points_of $end] }}
    }}
  }}
  puts $out "slack - $worst"
  foreach point $points {{ puts $out "point $point" }}
  set slew [expr {{[catch {{get_property [lindex $registers 0] slew_max_rise}}] ?
      "actual_%s_transition_max" : "slew_max_%s"}}]
  foreach pin [get_pins *] {{
    if {{[get_property $pin direction] ne "output"}} continue
    set both [expr {{[get_property $pin [format $slew rise]] + [get_property $pin [format $slew fall]]}}]
    puts $out "slew [get_full_name $pin] [expr {{$both / 2}}]"
  }}
  close $out
  file rename partial.txt timing.txt
}}
proc points_of {{end}} {{
  lmap point [get_property $end points] {{
    list [get_full_name [get_property $point pin]] [get_property $point arrival]
  }}
}}
if {{[catch report cause]}} {{ puts "error: $cause" }}
)";

std::filesystem::path run_sta(const CellRouter& router) {
  const Tool sta("sta", "opensta", program_context());
  const double unit = router.library.ns_per_unit;
  const std::string script = fmt::format(
      fmt::runtime(kTimingScript), fmt::arg("folder", "../" + router.folder.filename().string()),
      fmt::arg("period", kSlackPeriodNs / unit), fmt::arg("fall", 0.001 / unit));
  const auto fill = [&](const std::filesystem::path& folder) {
    const WorkPhase status(program_context(), "timing the cells with OpenSTA");
    write_sources({{"timing.tcl", script}}, folder);
    const ToolResult result = sta.run({"-no_init", "-no_splash", "-exit", "timing.tcl"}, folder);
    if (result.ok && std::filesystem::exists(folder / "timing.txt")) return;
    throw InputError("OpenSTA cannot time the router:" + first_errors(result.output));
  };
  return cached_folder("sta", script + sta.identity(), fill, program_context()) / "timing.txt";
}

}  // namespace

CellTiming time_cells(const CellRouter& router) {
  std::map<std::string, Net> driven_by_pin;
  for (const GateNetlist::Cell* cell : router.cells) {
    for (const GateNetlist::Pin& pin : cell->pins) {
      if (pin.is_output) driven_by_pin[cell->name + '/' + pin.name] = pin.net;
    }
  }
  CellTiming timing{.slews_ns = std::vector<double>(router.netlist.signals.size())};
  std::istringstream report(read_cached(run_sta(router)));
  std::string kind, pin;
  double reached = 0;
  for (double time = 0; report >> kind >> pin >> time;) {
    time *= router.library.ns_per_unit;
    if (kind == "slack") timing.period_ns = kSlackPeriodNs - time;
    const auto driven = driven_by_pin.find(pin);
    if (driven == driven_by_pin.end()) continue;
    if (kind == "slew") timing.slews_ns[driven->second] = time;
    if (kind != "point") continue;
    extend_path(timing.critical_path, router.netlist.signals[driven->second], time - reached);
    reached = time;
  }
  if (timing.critical_path.empty() || timing.period_ns <= 0) {
    throw InputError(router.library.file + ": OpenSTA finds no delays in this library");
  }
  if (timing.period_ns >= kSlackPeriodNs) {
    throw InputError(
        "only a router whose flip-flops all take the rising edge of clk_i can be timed");
  }
  // The setup time.
  timing.critical_path.back().ns += timing.period_ns - reached;
  return timing;
}

}  // namespace flitcube
