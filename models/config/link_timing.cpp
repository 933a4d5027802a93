#include "models/config/link_timing.h"

#include <algorithm>
#include <map>
#include <utility>

namespace flitcube {

LinkTiming link_timing(const Config& config, const Topology& topology, Channel channel) {
  return wiring_of(topology, config).link_from(channel).value().timing;
}

std::vector<LinkTiming> links_on(const Config& config, const Topology& topology, NodeId source,
                                 const Route& route) {
  std::vector<LinkTiming> links;
  for (const Hop hop : route) {
    links.push_back(link_timing(config, topology, {source, hop.port}));
    source = topology.reverse({source, hop.port}).value().node;
  }
  return links;
}

std::vector<LinkTiming> kinds_of_link(const Config& config, const Topology& topology) {
  std::map<std::pair<unsigned, unsigned>, LinkTiming> found;
  if (topology.has_unequal_links()) {
    wiring_of(topology, config).for_each_wire([&](const Wire& wire) {
      const LinkTiming& link = wire.timing;
      if (wire.link) found.try_emplace({link.wire.cycles, link.cycles_per_flit}, link);
    });
  }
  if (found.empty()) return {{config.link}};
  std::vector<LinkTiming> kinds;
  kinds.reserve(found.size());
  for (const auto& entry : found) kinds.push_back(entry.second);
  return kinds;
}

Config with_longest_link(Config config, const Topology& topology) {
  if (!topology.has_unequal_links()) return config;
  unsigned longest = 1;
  unsigned longest_plug = 1;
  wiring_of(topology, config).for_each_wire([&](const Wire& wire) {
    unsigned& most = wire.is_hop() ? longest : longest_plug;
    most = std::max(most, wire.timing.flit_cycles());
  });
  config.link.cycles = longest;
  NodeConfig& node = config.node;
  for (unsigned* cycles : {&node.inject_cycles, &node.eject_cycles, &node.inject_credit_cycles,
                           &node.eject_credit_cycles}) {
    if (*cycles != 0) *cycles += longest_plug - 1;
  }
  return config;
}

}  // namespace flitcube
