#include "app/formats/channels_csv.h"

#include <fmt/format.h>

#include <algorithm>

#include "sw/topology/endpoints.h"

namespace flitcube {

std::vector<ChannelRow> channel_rows(const Topology& topology,
                                     const std::vector<ChannelActivity>& activity, Cycle cycles) {
  const std::size_t per_router = activity.size() / topology.node_count();
  const unsigned links = topology.port_count();
  std::vector<ChannelRow> rows;
  for (std::size_t index = 0; index < activity.size(); ++index) {
    const auto node = static_cast<NodeId>(index / per_router);
    const auto port = static_cast<unsigned>(index % per_router);
    const auto add_row = [&](NodeId to, const char* kind, std::uint64_t flits,
                             const ChannelActivity& waits, unsigned cycles_per_flit = 1) {
      const double use =
          static_cast<double>(flits) / static_cast<double>(std::max<Cycle>(cycles, 1));
      rows.push_back({index, node, to, port < links ? port : port - links, kind, flits, use,
                      use * cycles_per_flit, waits.blocked_on, waits.starved_on});
    };
    const ChannelActivity& channel = activity[index];
    if (port < links) {
      const Channel link{node, static_cast<Port>(port)};
      const auto far = topology.reverse(link);
      if (!far) continue;
      const char* const local = topology.has_router(node) ? "ejection" : "injection";
      add_row(far->node, joins_routers(topology, link) ? "link" : local, channel.flits_sent,
              channel, topology.link_traits(link).cycles_per_flit);
    } else if (node < topology.endpoint_count() && topology.has_router(node)) {
      // What waits for an injection channel is in a source queue, and not in a router.
      add_row(node, "injection", channel.buffer_writes, {});
      add_row(node, "ejection", channel.flits_sent, channel);
    }
  }
  return rows;
}

std::string channels_csv(const Topology& topology, const std::vector<ChannelActivity>& activity,
                         Cycle cycles) {
  // On equal links, the share of the time for which a channel is busy is its use.
  const bool lists_busy = topology.has_unequal_links();
  std::string text =
      fmt::format("from,to,port,use,blocked,starved,flits,kind{}\n", lists_busy ? ",busy" : "");
  std::vector<ChannelRow> rows = channel_rows(topology, activity, cycles);
  std::stable_partition(rows.begin(), rows.end(),
                        [](const ChannelRow& row) { return row.kind == "link"; });
  for (const ChannelRow& row : rows) {
    text += fmt::format("{},{},{},{},{},{},{},{}", row.from, row.to, row.port, row.use, row.blocked,
                        row.starved, row.flits, row.kind);
    text += lists_busy ? fmt::format(",{}\n", row.busy) : "\n";
  }
  return text;
}

}  // namespace flitcube
