#pragma once

#include <vector>

#include "models/config/wiring_of.h"

namespace flitcube {

// Of a channel with a working link.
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
