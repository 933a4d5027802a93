#include <fmt/format.h>

#include "app/cli/invocation.h"
#include "app/cli/outcome.h"
#include "app/commands/commands.h"
#include "app/export/fabric_folder.h"
#include "app/workloads/common_options.h"
#include "sw/routing/routing.h"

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

// What the stream ports cannot do, or do only when a packet asks for it.
std::vector<std::string> notices_of(const FabricFolder& folder, const RouterConfig& router,
                                    bool adapts) {
  std::vector<std::string> notices;
  if (router.multicast && !folder.streams_multicast) {
    notices.emplace_back(
        "Only flitcube_raw_fabric sends multicasts, with headers of your own. The stream ports "
        "need all-port routers, and routes that cannot deadlock when they drop copies.");
  }
  if (adapts) {
    notices.emplace_back(
        "Adaptive packets overtake each other, which AXI4-Stream forbids within a stream. So a "
        "packet adapts only if its TDEST is of kind 2. The others keep to the escape channel.");
  } else if (router.adaptive) {
    notices.emplace_back(
        router.adapts() ? "Only flitcube_raw_fabric sends adaptive packets, with headers of your "
                          "own. With --routing adaptive the stream ports can too."
                        : "With one virtual channel, router.adaptive has no effect.");
  }
  return notices;
}

Outcome run_export(const ExportArguments& arguments, Invocation& invocation) {
  const std::string routing = invocation.routing(arguments.routing);
  const bool adapts = routing == kAdaptiveRouting;
  const std::unique_ptr<Topology> topology =
      invocation.routed_topology(adapts ? std::string(kDefaultRouting) : routing);
  const bool has_many_vcs = invocation.config.router.vcs > 1;
  if (has_many_vcs) invocation.set_defaults({{"router.vc_choice", "kept"}});
  const FabricFolder folder(*topology, invocation.config, invocation.fabric, adapts);
  folder.write(arguments.out);
  std::string text = fmt::format(
      "Wrote {} as {} files of RTL, with the top {}, to {}.\n"
      "Its README.md describes the ports, and says how to run the testbench.\n",
      topology->name(), folder.compiled.size(), FabricFolder::kTop, arguments.out);
  if (folder.max_beats != 0) {
    text += fmt::format("A packet must fit a buffer, and so may have up to {} bytes.\n",
                        folder.max_beats * invocation.config.router.flit_bytes);
  }
  if (invocation.config.router.vnets > 1) text += "Each virtual network has ports of its own.\n";
  if (folder.streams_multicast) {
    text += "A packet whose TDEST is of kind 1 goes to every endpoint on its route.\n";
  }
  if (has_many_vcs) {
    text +=
        "Its routers keep streams in order. Other commands take the same ones with --set "
        "router.vc_choice=kept.\n";
  }
  const std::vector<std::string> notices = notices_of(folder, invocation.config.router, adapts);
  return {.fields = {{"routing", routing},
                     {"top", FabricFolder::kTop},
                     {"files", folder.compiled},
                     {"testbench", FabricFolder::kTestbench},
                     {"self_test_top", FabricFolder::kSelfTest},
                     {"notices", notices}},
          .text = text,
          .notices = notices};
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
