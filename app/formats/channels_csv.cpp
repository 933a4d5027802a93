#include "app/formats/channels_csv.h"

#include <fmt/format.h>

#include <algorithm>

#include "sw/topology/endpoints.h"

namespace flitcube {

std::string channels_csv(const Topology& topology, const std::vector<ChannelActivity>& activity,
                         Cycle cycles, bool lists_locals) {
  const std::size_t per_router = activity.size() / topology.node_count();
  const unsigned links = topology.port_count();
  // On equal links, the share of the time for which a channel is busy is its use.
  const bool lists_busy = topology.has_unequal_links();
  std::string text =
      fmt::format("from,to,port,use,blocked,starved,flits,kind{}\n", lists_busy ? ",busy" : "");
  const auto add_row = [&](NodeId from, NodeId to, unsigned port, std::uint64_t flits,
                           const ChannelActivity& waits, const char* kind,
                           unsigned cycles_per_flit = 1) {
    const double use = static_cast<double>(flits) / static_cast<double>(std::max<Cycle>(cycles, 1));
    text += fmt::format("{},{},{},{},{},{},{},{}", from, to, port, use, waits.blocked_on,
                        waits.starved_on, flits, kind);
    text += lists_busy ? fmt::format(",{}\n", use * cycles_per_flit) : "\n";
  };
  for (NodeId node = 0; node < topology.node_count(); ++node) {
    for (unsigned port = 0; port < per_router; ++port) {
      const ChannelActivity& channel = activity[node * per_router + port];
      if (port < links) {
        const Channel link{node, static_cast<Port>(port)};
        const auto far = topology.reverse(link);
        if (!far || !(lists_locals || joins_routers(topology, link))) continue;
        const char* const local = topology.has_router(node) ? "ejection" : "injection";
        add_row(node, far->node, port, channel.flits_sent, channel,
                joins_routers(topology, link) ? "link" : local,
                topology.link_traits(link).cycles_per_flit);
      } else if (lists_locals && node < topology.endpoint_count() && topology.has_router(node)) {
        // What waits for an injection channel is in a source queue, and not in a router.
        add_row(node, node, port - links, channel.buffer_writes, {}, "injection");
        add_row(node, node, port - links, channel.flits_sent, channel, "ejection");
      }
    }
  }
  return text;
}

}  // namespace flitcube
