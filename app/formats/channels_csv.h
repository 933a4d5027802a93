#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "models/fabric/observations.h"
#include "sw/topology/topology.h"

namespace flitcube {

struct ChannelRow {
  // Its place in the activity.
  std::size_t index = 0;
  NodeId from = 0;
  NodeId to = 0;
  unsigned port = 0;
  // "link", "injection" or "ejection".
  std::string_view kind;
  std::uint64_t flits = 0;
  // Flits a cycle, and the share of the cycles that they took.
  double use = 0;
  double busy = 0;
  // Cycles for which flits waited for it: behind another packet, and for a credit.
  std::uint64_t blocked = 0;
  std::uint64_t starved = 0;
};

// Every working channel, by node and port. `activity` covers `cycles`.
std::vector<ChannelRow> channel_rows(const Topology& topology,
                                     const std::vector<ChannelActivity>& activity, Cycle cycles);

// A row for each direction of each working link, then for each injection and ejection channel.
// `activity` is as Fabric gives it, and covers `cycles`.
std::string channels_csv(const Topology& topology, const std::vector<ChannelActivity>& activity,
                         Cycle cycles);

}  // namespace flitcube
