#include <fmt/format.h>

#include "app/io/json.h"
#include "app/synth/synthesis.h"
#include "app/terminal/program_context.h"
#include "sw/base/input_error.h"
#include "sw/base/text.h"
#include "sw/tools/build_cache.h"
#include "sw/tools/tool.h"

namespace flitcube {
namespace {

// Shallower buffers would leave a block RAM all but empty, and a part has few.
constexpr unsigned long kDeepestBufferOfFlipFlops = 16;

// The router stays a module of its own, so that nothing moves between it and the harness. So does
// the input buffer, which is then mapped once and not once a copy. The harness has its settings
// already, but without `chparam` the cells get other numbers, and so another placement.
constexpr const char* kYosysScript = R"(
read_verilog -sv -defer -Iuser_rtl {sources} wrappers/flitcube_synth_harness.sv
chparam {parameters} flitcube_synth_harness
hierarchy -check -top flitcube_synth_harness
proc
opt_clean
{mark}
setattr -mod -set keep_hierarchy 1 *flitcube_router *flitcube_input_buffer
synth_ice40 {memories} -run :check
setattr -mod -unset keep_hierarchy *flitcube_input_buffer
flatten
delete t:$scopeinfo
blackbox =A:whitebox
write_json harnessed.json
delete flitcube_synth_harness
hierarchy -auto-top
rename -top flitcube_netlist
tee -q -o area.json stat -json
splitnets
opt_clean -purge
write_verilog -noattr netlist.v
)";

std::string yosys_script(const RtlDesign& design) {
  const bool shallow = std::stoul(design.settings.at("BUFFER_FLITS")) <= kDeepestBufferOfFlipFlops;
  return fmt::format(fmt::runtime(kYosysScript), fmt::arg("mark", kMarkDrivenSignals),
                     fmt::arg("sources", joined(compile_order(design.sources, "user_rtl"), " ")),
                     fmt::arg("parameters", yosys_parameters(design.settings)),
                     fmt::arg("memories", shallow ? "-nobram" : ""));
}

Area area_in(const std::filesystem::path& statistics) {
  const Json report = parse_json(read_cached(statistics), statistics);
  Area area;
  for (const auto& cells : report.at("design").at("num_cells_by_type").items()) {
    const std::uint64_t count = cells.value();
    if (cells.key() == "SB_LUT4") area.luts += count;
    if (cells.key().starts_with("SB_DFF")) area.flip_flops += count;
    if (cells.key().starts_with("SB_RAM")) area.block_rams += count;
  }
  return area;
}

}  // namespace

void run_yosys_on(const RtlDesign& design, const Tool& yosys, const std::filesystem::path& folder) {
  const WorkPhase status(program_context(), "synthesizing with Yosys");
  write_sources(design.sources, folder / "user_rtl");
  const ToolResult result = yosys.run({"-q", "synth.ys"}, folder);
  if (result.ok) return;
  throw InputError("Yosys cannot synthesize the RTL:" +
                   naming_originals(first_errors(result.output), "user_rtl", design.rtl_dir));
}

MappedRouter synthesize(const RtlDesign& design) {
  const Tool yosys("yosys", "yosys", program_context());
  const std::string script = yosys_script(design);
  const std::string key = design.identity() + script + yosys.identity();
  const auto fill = [&](const std::filesystem::path& folder) {
    write_sources(design.wrappers(), folder / "wrappers");
    write_sources({{"synth.ys", script}}, folder);
    run_yosys_on(design, yosys, folder);
  };
  const auto entry = cached_folder("netlist", key, fill, program_context());
  return {area_in(entry / "area.json"), entry / "harnessed.json", entry / "netlist.v"};
}

}  // namespace flitcube
