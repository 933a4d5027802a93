#pragma once

#include <vector>
#include "models/config/config.h"
#include "sw/topology/topology.h"

namespace flitcube {

// One direction of a link, as the settings and the link's own traits make it.
struct LinkTiming {
  LinkConfig wire;
  unsigned cycles_per_flit = 1;

  // Until a flit that finds the link idle has arrived whole.
  unsigned flit_cycles() const { return wire.cycles + cycles_per_flit - 1; }
};

// The link of an endpoint without a router lengthens its local channels: it is a wire, whatever
// `config.link` says, unless it has traits. Throws InputError for traits out of their range.
LinkTiming link_timing(const Config& config, const Topology& topology, Channel channel);

// Of each link of a route, which must follow working links.
std::vector<LinkTiming> links_on(const Config& config, const Topology& topology, NodeId source,
                                 const Route& route);

// The different timings that the links of `topology` have; that of `config` if none has its own.
std::vector<LinkTiming> kinds_of_link(const Config& config, const Topology& topology);

// `config`, with links as long as the longest flit_cycles() of `topology`: for limits that must
// hold on every link.
Config with_longest_link(Config config, const Topology& topology);

}  // namespace flitcube
