#include <fmt/format.h>

#include "app/cli/invocation.h"
#include "app/cli/outcome.h"
#include "app/commands/commands.h"
#include "app/export/fabric_folder.h"
#include "app/workloads/common_options.h"
#include "sw/base/input_error.h"
#include "sw/routing/routing.h"
#include "tb/results/run_figures.h"

namespace flitcube {
namespace figures {
namespace {

constexpr Text kTop{"top", units::kNone, "the top module"};
constexpr Sentences kFiles{"files", units::kNone, "in the order of compiling, less the testbench"};
constexpr Text kTestbench{"testbench", units::kNone, "its file"};
constexpr Text kSelfTestTop{"self_test_top", units::kNone,
                            "a top module that tests itself, for an FPGA; null for --nodes dma"};

}  // namespace
}  // namespace figures

namespace {

constexpr auto kNodes = std::to_array<Named<ExportedNodes>>(
    {{"streams", ExportedNodes::kStreams, "AXI4-Stream ports from any node to any other"},
     {"dma", ExportedNodes::kDma,
      "the DMAs and registers that firmware drives, with AXI4 to memory"}});

struct ExportArguments {
  std::string out;
  std::optional<std::string> routing;
  ExportedNodes nodes = ExportedNodes::kStreams;

  void declare(Options& options) {
    options.add("--out", out, output_folder(), "A new folder, or that of an earlier export")
        .required();
    add_routing_option(options, routing, "The routes that the nodes hold");
    options.add("--nodes", nodes, value_among(kNodes), "What each endpoint gets");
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

// Where the exported nodes would not take the cycles of `node.core = rv32`.
std::vector<std::string> notices_of(const NodeRtl& node, const Config& config) {
  std::vector<std::string> notices;
  if (!node.keeps_up) {
    notices.push_back(
        fmt::format("A memory port has the {} bytes that AXI4 allows. A node that copies, or uses "
                    "all its links "
                    "at once, may be slower than the model.",
                    node.line_bytes));
  }
  if (config.node.startup_cycles != 0) {
    notices.emplace_back("node.startup_cycles stands for software, so the DMAs do not add it.");
  }
  return notices;
}

std::string describe_streams(const FabricFolder& folder, const RouterConfig& router) {
  std::string text;
  if (folder.max_beats != 0) {
    text += fmt::format("A packet must fit a buffer, and so may have up to {} bytes.\n",
                        folder.max_beats * router.flit_bytes);
  }
  if (router.vnets > 1) text += "Each virtual network has ports of its own.\n";
  if (folder.streams_multicast) {
    text += "A packet whose TDEST is of kind 1 goes to every endpoint on its route.\n";
  }
  return text;
}

Outcome run_export(const ExportArguments& arguments, Invocation& invocation) {
  const std::string routing = invocation.routing(arguments.routing);
  const bool adapts = routing == kAdaptiveRouting;
  if (adapts && arguments.nodes == ExportedNodes::kDma) {
    throw InputError("firmware writes no adaptive header, so --nodes dma takes another --routing");
  }
  const std::unique_ptr<Topology> topology =
      invocation.routed_topology(adapts ? std::string(kDefaultRouting) : routing);
  const bool has_many_vcs = invocation.config.router.vcs > 1;
  if (has_many_vcs) invocation.set_defaults({{"router.vc_choice", "kept"}});
  const FabricFolder folder(*topology, invocation.config, invocation.fabric, adapts,
                            arguments.nodes);
  folder.write(arguments.out);
  std::string text = fmt::format(
      "Wrote {} as {} files of RTL, with the top {}, to {}.\n"
      "Its README.md describes the ports, and says how to run the testbench.\n",
      topology->name(), folder.compiled.size(), folder.top, arguments.out);
  text += folder.node ? fmt::format("Each node has an AXI4 port of {} bits to its memory.\n",
                                    8 * folder.node->line_bytes)
                      : describe_streams(folder, invocation.config.router);
  if (has_many_vcs) {
    text +=
        "Its routers keep streams in order. Other commands take the same ones with --set "
        "router.vc_choice=kept.\n";
  }
  const std::vector<std::string> notices =
      folder.node ? notices_of(*folder.node, invocation.config)
                  : notices_of(folder, invocation.config.router, adapts);
  using namespace figures;
  Results own;
  own.set(kRouting, routing).set(kTop, folder.top).set(kFiles, folder.compiled);
  own.set(kTestbench, folder.testbench).set(kSelfTestTop, std::nullopt);
  if (!folder.node) own.set(kSelfTestTop, FabricFolder::kSelfTest);
  Outcome outcome{.text = text, .notices = notices};
  outcome.add(own);
  outcome.set(kNotices, notices);
  return outcome;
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
