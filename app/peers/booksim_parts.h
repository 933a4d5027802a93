#pragma once

#include <optional>
#include <vector>

#include "app/peers/booksim_keys.h"
#include "tb/workloads/traffic/traffic_spec.h"

// The parts of read_booksim(): the router, the network, the patterns and the load. One file each.
namespace flitcube {

// Turns the keys of BookSim's router into our `router.*`, `node.*` and `link.credit_delay`.
void translate_router(BookSimKeys& keys);

// The one key of the router that matters only for some packets.
void judge_switch_holding(BookSimKeys& keys, const std::vector<PacketKind>& kinds);

// Opens the file's network in `invocation`, less the links that are to fail, and gives `spec` its
// routes. It needs the router's settings. Null if the network is a cause of refusal.
const Topology* translate_network(BookSimKeys& keys, Invocation& invocation, TrafficSpec& spec);

// The file's `traffic`. Without a network, it judges only the name.
Pattern translate_pattern(BookSimKeys& keys, const Topology* topology);

// The load that the file gives the selected class, in flits.
double file_load(BookSimKeys& keys);

// Gives `spec` its packets, rate and bursts. `rate` is its share of --rate.
void translate_load(BookSimKeys& keys, std::optional<double> rate, TrafficSpec& spec);

// Gives the requests and replies of `spec` their classes of virtual channel, if its routes leave
// those free.
void translate_vc_ranges(BookSimKeys& keys, const Topology& topology, TrafficSpec& spec);

}  // namespace flitcube
