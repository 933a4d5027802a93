#include "models/config/link_timing.h"

#include <fmt/core.h>

#include <algorithm>

#include "sw/base/input_error.h"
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
  LinkTiming timing{config.link, traits.cycles_per_flit};
  if (traits.cycles != 0) timing.wire.cycles = traits.cycles;
  return timing;
}

Config with_longest_link(Config config, const Topology& topology) {
  if (!topology.has_unequal_links()) return config;
  unsigned longest = 1;
  for_each_channel(topology, [&](Channel channel) {
    longest = std::max(longest, link_timing(config, topology, channel).flit_cycles());
  });
  config.link.cycles = longest;
  return config;
}

}  // namespace flitcube
