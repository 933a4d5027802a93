#include "tb/send/send.h"

#include <fmt/format.h>

#include <optional>

#include "sw/topology/channel_dependencies.h"
#include "tb/send/sender.h"

namespace flitcube {
namespace {

void report_cycle(SendResult& result, const Topology& topology, const std::vector<Channel>& cycle) {
  std::string text;
  for (const Channel channel : cycle) {
    const Link link{channel.node, topology.reverse(channel).value().node};
    result.dependency_cycle.push_back(link);
    text += fmt::format("{}{}->{}", text.empty() ? "" : ", ", link.from, link.to);
  }
  result.verdict.failures.push_back(
      "the routes can deadlock: their channels depend on each other in the cycle " + text);
}

}  // namespace

SendResult send_packets(Fabric& fabric, PacketRows& rows, const SendOptions& options) {
  std::optional<ChannelDependencies> dependencies;
  if (options.check_routes) dependencies.emplace(fabric.topology(), fabric.config().router.vcs);
  PacketSender sender(fabric, rows, options, dependencies ? &*dependencies : nullptr);
  const RunEnd end = fabric.run();

  SendResult result = sender.finish();
  if (end != RunEnd::kIdle) result.cycles = fabric.now();
  result.verdict = judge(fabric, end);
  audit_credits(fabric, result.verdict);
  if (const auto cycle = dependencies ? dependencies->cycle() : std::nullopt) {
    report_cycle(result, fabric.topology(), *cycle);
  }
  return result;
}

}  // namespace flitcube
