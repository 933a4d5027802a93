#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <vector>

#include "sw/topology/channel_table.h"

namespace flitcube {

// For each ChannelId, the flits a cycle that it carries for one send. Empty stands for all ones.
using ChannelRates = std::vector<double>;

// That of its slowest channel.
inline double route_rate(const ChannelTable& wiring, const ChannelRates& rates, NodeId source,
                         const Route& route) {
  double rate = 1;
  if (rates.empty()) return rate;
  wiring.for_each_hop(source, route, [&](ChannelId id) { rate = std::min(rate, rates[id]); });
  return rate;
}

// What a planner must know of the routers, the links and the nodes.
struct SendTiming {
  // From its start until a send that shares no channel is delivered and has freed every channel,
  // over links that are as the settings say.
  std::function<Cycle(std::size_t hops, ByteCount bytes)> send_cycles;
  // Out of a spare buffer.
  std::function<Cycle(ByteCount bytes)> copy_cycles;
  // A longer header leaves a packet no room for payload.
  std::size_t max_hops = ~std::size_t{0};
  // A node has one injection and one ejection channel, which must be booked too.
  bool one_port = false;

  // These two are empty unless some link has a timing of its own.
  ChannelRates rates;
  std::function<Cycle(NodeId source, const Route& route, ByteCount bytes)> route_cycles;

  Cycle cycles_over(NodeId source, const Route& route, ByteCount bytes) const {
    return route_cycles ? route_cycles(source, route, bytes) : send_cycles(route.size(), bytes);
  }
};

}  // namespace flitcube
