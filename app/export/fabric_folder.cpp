#include "app/export/fabric_folder.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "app/export/whole_folder.h"
#include "sw/base/input_error.h"
#include "sw/base/text.h"

namespace flitcube {
namespace {

constexpr const char* kFabric = "flitcube_fabric";
constexpr const char* kMachine = "flitcube_machine";
constexpr const char* kReadme = "README.md";
// The heading from which the fabric's README holds for a machine too.
constexpr const char* kRawPorts = "## Ports of `flitcube_raw_fabric`";
// What only a machine's testbench needs.
constexpr const char* kTestList = "test_files.f";

bool is_for_streams(std::string_view file) {
  constexpr auto kParts = std::to_array<std::string_view>(
      {"fabric", "fabric_tb", "intake", "packer", "packet_store", "self_test", "stream_receiver",
       "stream_sender", "test_plan", "test_sink", "test_source", "unpacker"});
  return std::ranges::any_of(
      kParts, [&](std::string_view part) { return file == fmt::format("flitcube_{}.sv", part); });
}

// Parts of the router that the links and interfaces use too.
constexpr auto kBorrowedParts =
    std::to_array<std::string_view>({"clock_gate", "credit_counter", "crossbar", "input_buffer",
                                     "lowest", "pipeline", "round_robin"});

// A designer may have changed or dropped those parts, so the fabric gets its own, renamed.
void add_stock_parts(SourceFiles& fabric) {
  const SourceFiles stock = shipped_folder("rtl");
  for (const std::string_view part : kBorrowedParts) {
    fabric[fmt::format("flitcube_stock_{}.sv", part)] =
        stock.at(fmt::format("flitcube_{}.sv", part));
  }
  for (const std::string_view part : kBorrowedParts) {
    replace_all(fabric, fmt::format("flitcube_{}", part), fmt::format("flitcube_stock_{}", part));
  }
}

// Icarus Verilog 11 runs every `always_comb` of a design whenever one is due, and so takes many
// minutes over a fabric. A designer's own sources are left as they are. An `always @*` that reads
// no signal never runs, so no block of ours may have all its reads cut off by a parameter.
void use_plain_always(SourceFiles& files) { replace_all(files, "always_comb", "always @*"); }

}  // namespace

FabricFolder::FabricFolder(const Topology& topology, const Config& config,
                           const FabricOptions& options, bool adapts, ExportedNodes nodes)
    : top(nodes == ExportedNodes::kDma ? kMachine : kFabric), testbench(top + "_tb.sv") {
  const bool has_dmas = nodes == ExportedNodes::kDma;
  if (has_dmas && config.router.vnets > 1) {
    throw InputError("a node's registers name no virtual network: its DMAs need router.vnets=1");
  }
  if (config.router.vcs > 1 && config.router.vc_choice != VcChoice::kKept) {
    throw InputError(
        "routers that choose their virtual channels freely deliver streams out of order: export "
        "needs router.vc_choice=kept, which is its default");
  }
  const RtlDesign design(config.router, topology.port_count(), options);
  rtl = design.configured(shipped_folder("rtl/fabric"));
  NetworkRtl network = network_rtl(topology, config, design, adapts, nodes);
  rtl.merge(network.files);
  std::string readme = rtl.extract(kReadme).mapped();
  if (has_dmas) {
    node = node_rtl(topology, config, network.locals, network.most_hops);
    std::erase_if(rtl, [](const auto& file) { return is_for_streams(file.first); });
    rtl.merge(shipped_folder("rtl/node"));
    rtl.insert(node->files.begin(), node->files.end());
    readme = rtl.extract(kReadme).mapped() + '\n' + readme.substr(readme.find(kRawPorts));
  }
  others[kReadme] = readme + '\n' + network.readme_table + (node ? node->readme_rows : "");
  others.insert(rtl.extract(testbench));
  max_beats = network.max_beats;
  streams_multicast = network.streams_multicast;
  if (!options.rtl_dir.empty()) add_stock_parts(rtl);
  SourceFiles sources = design.sources;
  if (options.rtl_dir.empty()) use_plain_always(sources);
  use_plain_always(rtl);
  for (const auto& file : sources) {
    if (rtl.insert(file).second) continue;
    throw InputError(fmt::format("{}: the fabric has a file of that name; rename yours",
                                 (options.rtl_dir / file.first).string()));
  }
  compiled = compile_order(rtl, "rtl");
  if (has_dmas) {
    const auto tests = std::stable_partition(
        compiled.begin(), compiled.end(),
        [](const std::string& path) { return !path.starts_with("rtl/flitcube_test_"); });
    others[kTestList] = joined(std::vector(tests, compiled.end()), "\n") + '\n';
    compiled.erase(tests, compiled.end());
  }
  others[kFileList] = joined(compiled, "\n") + '\n';
}

void FabricFolder::write(const std::filesystem::path& folder) const {
  std::error_code error;
  if (std::filesystem::is_directory(folder, error) && !std::filesystem::is_empty(folder, error) &&
      !std::filesystem::exists(folder / "rtl" / "flitcube_network_pkg.sv", error)) {
    throw InputError(fmt::format("{} holds other files than an export; give a new or empty folder",
                                 folder.string()));
  }
  SourceFiles files = others;
  for (const auto& [name, text] : rtl) files["rtl/" + name] = text;
  write_all_or_none(files, folder);
}

}  // namespace flitcube
