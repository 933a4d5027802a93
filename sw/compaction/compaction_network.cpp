#include "sw/compaction/compaction_network.h"

#include <algorithm>
#include <utility>

namespace flitcube {

CompactionNetwork::CompactionNetwork(const Topology& network, ChannelRates link_rates)
    : topology(network),
      geometry(network.geometry().value()),
      channels(network),
      rates(std::move(link_rates)) {
  for (ChannelId id = 0; id < rates.size(); ++id) {
    if (!channels.works(id)) continue;
    for_each_cut(channels.channel(id).node, channels.far_node(id), [&](unsigned cut, bool) {
      fastest_across[cut] = std::max(fastest_across[cut], rates[id]);
    });
  }
}

double CompactionNetwork::path_rate_at_most(NodeId from, NodeId to) const {
  double most = 1;
  if (rates.empty()) return most;
  for_each_cut(from, to, [&](unsigned cut, bool) { most = std::min(most, fastest_across[cut]); });
  return most;
}

}  // namespace flitcube
