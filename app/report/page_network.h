#pragma once

#include <vector>

#include "app/cli/outcome.h"
#include "models/fabric/fabric_options.h"
#include "sw/topology/topology.h"

// What a page is told of the network, and of what crossed it.
namespace flitcube {

// A page has this many channels, the busiest, and plays packets over this many links.
inline constexpr std::size_t kMaxPageChannels = 12'000;
inline constexpr std::size_t kMaxPageChannelUses = 60'000;

// Its shape and its failed links.
Json page_network(const Topology& topology, const std::vector<LinkDeath>& failed_links);
// A table of the channels' activity, as {columns, rows}.
Json page_channels(const Topology& topology, const Outcome& outcome);
// The sends from memory or, with `of_packets`, single packets; and those that a deadlock holds.
Json page_streams(const Outcome& outcome, bool of_packets);

}  // namespace flitcube
