#include <fmt/format.h>

#include "app/cli/invocation.h"
#include "app/cli/outcome.h"
#include "app/commands/commands.h"
#include "app/export/fabric_folder.h"

namespace flitcube {
namespace {

struct ExportArguments {
  std::string out;

  void declare(Options& options) {
    options.add("--out", out, output_folder(), "A new folder, or that of an earlier export")
        .required();
  }
};

Outcome run_export(const ExportArguments& arguments, Invocation& invocation) {
  const Topology& topology = invocation.topology();
  const FabricFolder folder(topology, invocation.config, invocation.fabric);
  folder.write(arguments.out);
  return {.fields = {{"top", FabricFolder::kTop},
                     {"files", folder.compiled},
                     {"testbench", FabricFolder::kTestbench},
                     {"self_test_top", FabricFolder::kSelfTest}},
          .text = fmt::format("Wrote {} as {} files of RTL, with the top {}, to {}.\n"
                              "Its README.md says how to run the testbench.\n",
                              topology.name(), folder.compiled.size(), FabricFolder::kTop,
                              arguments.out)};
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
