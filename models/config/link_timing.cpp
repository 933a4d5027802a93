#include "models/config/link_timing.h"

#include <fmt/format.h>

#include <algorithm>

#include <map>
#include <utility>
#include "sw/base/input_error.h"
#include "sw/topology/endpoints.h"
#include "sw/topology/link_table.h"

namespace flitcube {

LinkTiming link_timing(const Config& config, const Topology& topology, Channel channel) {
  const LinkTraits traits = topology.link_traits(channel);
  if (traits.cycles > kMaxWireCycles || traits.cycles_per_flit == 0 ||
      traits.cycles_per_flit > kMaxCyclesPerFlit) {
    throw InputError(fmt::format(
        "the link at port {} of node {} must take at most {} cycles, and 1 to {} cycles a flit",
        channel.port, channel.node, kMaxWireCycles, kMaxCyclesPerFlit));
  }
  LinkTiming timing{joins_routers(topology, channel) ? config.link : LinkConfig{},
                    traits.cycles_per_flit};
  if (traits.cycles != 0) timing.wire.cycles = traits.cycles;
  return timing;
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
    for_each_channel(topology, [&](Channel channel) {
      const LinkTiming link = link_timing(config, topology, channel);
      found.try_emplace({link.wire.cycles, link.cycles_per_flit}, link);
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
  for_each_channel(topology, [&](Channel channel) {
    unsigned& most = joins_routers(topology, channel) ? longest : longest_plug;
    most = std::max(most, link_timing(config, topology, channel).flit_cycles());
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
