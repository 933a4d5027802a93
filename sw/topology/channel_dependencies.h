#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "sw/topology/channel_table.h"
#include "sw/topology/topology.h"

namespace flitcube {

// Which channels a packet can hold while it waits for which. Routes whose graph has no cycle cannot
// deadlock (Dally and Seitz, "Deadlock-Free Message Routing in Multiprocessor Interconnection
// Networks").
class ChannelDependencies {
 public:
  // `topology` must outlive this. With two or more `vcs`, the lower and upper ones count apart.
  explicit ChannelDependencies(const Topology& topology, unsigned vcs = 1);

  // The route must follow working links.
  void add(NodeId source, const Route& route);
  // The topology's own routes between all pairs of endpoints.
  void add_all_routes();
  // Every step from the lower virtual channels to the upper ones.
  void add_all_climbs();
  // Adds a route whose hops each keep to one half, unless that would close a cycle.
  bool admit(NodeId source, const Route& route);

  // Channels that each wait for the next, and the last for the first; nothing if there are none.
  std::optional<std::vector<Channel>> cycle() const;

 private:
  // One half of the virtual channels of one channel.
  using Lane = std::uint32_t;

  Lane lane(Channel channel, unsigned half) const;
  Channel channel_of(Lane lane) const;
  unsigned halves_of(Hop hop) const;
  bool leads_to(Lane start, Lane goal);

  const Topology& topology_;
  ChannelTable wiring_;
  unsigned ports_;
  unsigned vcs_;
  // For each lane and each half: the ports at its far end that it waits for, one bit each.
  std::vector<std::array<std::uint64_t, 2>> awaited_;
  // For each lane, the last search that reached it.
  std::vector<std::uint32_t> seen_in_search_;
  std::uint32_t search_ = 0;
};

}  // namespace flitcube
