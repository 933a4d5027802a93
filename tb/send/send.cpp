#include "tb/send/send.h"

#include <fmt/core.h>

#include <utility>

#include "sw/topology/channel_dependencies.h"
#include "tb/send/packet_file.h"
#include "tb/send/sender.h"

namespace flitcube {
namespace {

PacketSurvey survey_file(const Fabric& fabric, LineReader lines,
                         std::optional<ChannelDependencies>& dependencies) {
  PacketReader reader(std::move(lines), fabric.topology());
  PacketSurveyor surveyor;
  while (const std::optional<PacketRow> row = reader.next()) {
    reader.lines().at_line([&] { return piece_flits(fabric, *row); });
    surveyor.add(*row, reader.lines());
    if (dependencies) dependencies->add(row->source, row->route);
  }
  return surveyor.finish(reader.lines().name());
}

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

SendResult send_packets(Fabric& fabric, const std::function<LineReader()>& open_file,
                        const SendOptions& options) {
  std::optional<ChannelDependencies> dependencies;
  if (options.check_routes) dependencies.emplace(fabric.topology(), fabric.config().router.vcs);
  PacketSender sender(fabric, PacketReader(open_file(), fabric.topology()),
                      survey_file(fabric, open_file(), dependencies), options.listed_rows);
  const RunEnd end = fabric.run();

  SendResult result = sender.finish();
  if (end != RunEnd::kIdle) result.cycles = fabric.now();
  result.verdict = judge(fabric, end);
  if (const auto cycle = dependencies ? dependencies->cycle() : std::nullopt) {
    report_cycle(result, fabric.topology(), *cycle);
  }
  return result;
}

}  // namespace flitcube
