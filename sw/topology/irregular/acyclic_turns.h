#pragma once

#include <cstdint>
#include <vector>

#include "sw/topology/channel_table.h"

namespace flitcube {

// A channel dependency graph that grows, and refuses whatever would close a cycle.
class AcyclicTurns {
 public:
  // Starts with no turn.
  explicit AcyclicTurns(const ChannelTable& wiring);
  // Starts with the turns of the routes of `healthy`, a hypercube or BH, that `wiring` still has.
  AcyclicTurns(const Topology& healthy, const ChannelTable& wiring);

  // Adds all turns of `route` or none.
  bool admit(NodeId source, const Route& route);
  // Channels visited so far, as a measure of time that is the same on every machine.
  std::uint64_t work() const { return work_; }

 private:
  using Ports = std::uint64_t;

  bool leads_to(ChannelId start, ChannelId goal);

  const ChannelTable& wiring_;
  // For each channel, the ports at its far end.
  std::vector<Ports> taken_;
  std::vector<Ports> refused_;
  std::vector<std::uint32_t> seen_in_search_;
  std::uint32_t search_ = 0;
  std::uint64_t work_ = 0;
};

}  // namespace flitcube
