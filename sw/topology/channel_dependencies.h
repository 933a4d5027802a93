#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sw/topology/channel_table.h"
#include "sw/topology/topology.h"

namespace flitcube {

// Which channels a packet can hold while it waits for which. Routes whose graph has no cycle cannot
// deadlock (Dally and Seitz, "Deadlock-Free Message Routing in Multiprocessor Interconnection
// Networks").
class ChannelDependencies {
 public:
  enum class Standing : std::uint8_t { kPresent, kUntried, kRefused };

  // With two or more `vcs`, the lower and upper ones count apart. A router that `has_one_port` has
  // one ejection channel for all its links, and a multicast holds that while it waits for the next
  // link. So all the router's inputs may then wait for that link.
  explicit ChannelDependencies(ChannelTable wiring, unsigned vcs = 1, bool has_one_port = false);
  explicit ChannelDependencies(const Topology& topology, unsigned vcs = 1,
                               bool has_one_port = false)
      : ChannelDependencies(ChannelTable(topology), vcs, has_one_port) {}

  const ChannelTable& wiring() const { return wiring_; }
  bool has_one_port() const { return has_one_port_; }

  // The route must follow working links. Only its first `turns` count.
  void add(NodeId source, const Route& route, std::size_t turns = ~std::size_t{0});
  // The network's own routes between all pairs of endpoints.
  void add_all_routes(const Topology& topology);
  // From `held` to `ports` at its far end, one bit each, all in the lower half.
  void add_turns(ChannelId held, std::uint64_t ports) {
    awaited_[turns_of(lane(held, 0), 0)] |= ports;
  }
  // Every turn that `allows`, which is asked of the lower and the upper class.
  void add_turns_where(const std::function<bool(Channel, VcClass, Channel, VcClass)>& allows);
  // Every step from the lower virtual channels to the upper ones.
  void add_all_climbs();
  // Adds a route whose hops each keep to one half, unless that would close a cycle.
  bool admit(NodeId source, const Route& route);
  // The same for hops of any class that go on from `held`. The turn that fails is not tried again.
  bool admit_after(ChannelId held, VcClass held_class, std::span<const Hop> hops, bool may_add);
  // The worst among the waits that one such hop brings.
  Standing standing_of(ChannelId held, VcClass held_class, Hop next) const;
  // Has admit() also refuse a step in the lower half straight back over the same link.
  void refuse_u_turns();
  // Lanes that admit() has visited, as a measure of time that is the same on every machine.
  std::uint64_t work() const { return work_; }

  // Channels that each wait for the next, and the last for the first; nothing if there are none.
  std::optional<std::vector<Channel>> cycle() const;

 private:
  // One half of the virtual channels of one channel.
  using Lane = std::uint32_t;

  Lane lane(ChannelId channel, unsigned half) const { return channel << half_bits_ | half; }
  // The place in `awaited_` and `refused_` of its turns into one half.
  std::size_t turns_of(Lane lane, unsigned half) const { return lane << half_bits_ | half; }
  Lane lane_after(Lane held, unsigned port, unsigned half) const {
    return lane(wiring_.id(wiring_.far_node(held >> half_bits_), port), half);
  }
  unsigned halves_of(Hop hop) const;
  // Calls `visit(lane, half)` for each lane that waits for that half of `next` because of it.
  template <typename Visit>
  void for_each_wait(ChannelId held, VcClass held_class, Hop next, Visit visit) const;
  bool leads_to(Lane start, Lane goal);

  ChannelTable wiring_;
  // 1 if the halves count apart, and otherwise 0.
  unsigned half_bits_;
  bool has_one_port_;
  // For each lane and each half: the ports at its far end that it waits for, one bit each.
  std::vector<std::uint64_t> awaited_;
  // Likewise, those that admit() need not try again.
  std::vector<std::uint64_t> refused_;
  // For each lane, the last search that reached it.
  std::vector<std::uint32_t> seen_in_search_;
  std::uint32_t search_ = 0;
  std::uint64_t work_ = 0;
};

// A sentence on a cycle(), without its full stop.
std::string describe_cycle(const Topology& topology, const std::vector<Channel>& cycle);

}  // namespace flitcube
