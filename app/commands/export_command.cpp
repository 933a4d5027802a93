#include <fmt/format.h>

#include "app/cli/invocation.h"
#include "app/cli/outcome.h"
#include "app/commands/commands.h"
#include "app/export/fabric_folder.h"
#include "app/workloads/common_options.h"

namespace flitcube {
namespace {

struct ExportArguments {
  std::string out;
  std::optional<std::string> routing;

  void declare(Options& options) {
    options.add("--out", out, output_folder(), "A new folder, or that of an earlier export")
        .required();
    add_routing_option(options, routing, "The routes that the nodes hold");
  }
};

Outcome run_export(const ExportArguments& arguments, Invocation& invocation) {
  const std::string routing = invocation.routing(arguments.routing);
  const std::unique_ptr<Topology> topology = invocation.routed_topology(routing);
  const bool has_many_vcs = invocation.config.router.vcs > 1;
  if (has_many_vcs) invocation.set_defaults({{"router.vc_choice", "kept"}});
  const FabricFolder folder(*topology, invocation.config, invocation.fabric);
  folder.write(arguments.out);
  std::string text = fmt::format(
      "Wrote {} as {} files of RTL, with the top {}, to {}.\n"
      "Its README.md describes the ports, and says how to run the testbench.\n",
      topology->name(), folder.compiled.size(), FabricFolder::kTop, arguments.out);
  if (folder.max_beats != 0) {
    text += fmt::format("A packet must fit a buffer, and so may have up to {} bytes.\n",
                        folder.max_beats * invocation.config.router.flit_bytes);
  }
  if (has_many_vcs) {
    text +=
        "Its routers keep streams in order. Other commands take the same ones with --set "
        "router.vc_choice=kept.\n";
  }
  return {.fields = {{"routing", routing},
                     {"top", FabricFolder::kTop},
                     {"files", folder.compiled},
                     {"testbench", FabricFolder::kTestbench},
                     {"self_test_top", FabricFolder::kSelfTest}},
          .text = text};
}

}  // namespace

Command export_command() {
  return {.name = "export",
          .summary = "Write a whole fabric as RTL, with AXI4-Stream ports and a testbench",
          .example = "--topology cube:4 --out fabric",
          .declare = with_options<ExportArguments, run_export>,
          .abilities = {.reads_rtl = true}};
}

}  // namespace flitcube
