#pragma once

#include <cstdint>
#include <vector>

#include "sw/topology/channel_dependencies.h"

namespace flitcube {

// One route of a multicast. Its hops mark the copies that it drops on the way to `target`.
struct Branch {
  NodeId target = 0;
  Route route;
};

// What the host expects of the fabric when it weighs one more route against a longer one.
struct MulticastCosts {
  Cycle hop_cycles = 2;
  // For which one route keeps a channel busy.
  Cycle busy_cycles = 1;
  // That a header has room for.
  std::size_t most_hops = ~std::size_t{0};
  // New turns save routes, but they make long chains of waits, which jam under a steady load.
  bool takes_new_turns = true;
};

// Splits a set of targets into few routes that share no channel if they can help it. They take only
// turns that are safe beside all other routes of their virtual network, earlier multicasts
// included.
class Multicaster {
 public:
  // `safe` holds those other routes. Unless it `may_grow`, multicasts keep to the turns in it.
  // `topology` must outlive this.
  Multicaster(const Topology& topology, ChannelDependencies safe, bool may_grow);

  // `direct` has a safe route from `source` to each target, and no target twice.
  std::vector<Branch> merge(NodeId source, std::vector<Branch> direct, const MulticastCosts& costs);

  const ChannelDependencies& dependencies() const { return safe_; }

 private:
  class Merger;

  // A search's way to a node.
  struct Step {
    std::uint64_t search = 0;
    ChannelId channel = 0;
    Hop hop;
  };

  bool may_grow() const;

  const Topology& topology_;
  ChannelDependencies safe_;
  bool may_grow_;
  // By node and by channel, each marked with the number of the merge or search that it is true for.
  std::vector<std::uint64_t> awaits_copy_;
  std::vector<std::uint64_t> is_taken_;
  std::vector<Step> steps_;
  std::uint64_t merges_ = 0;
  std::uint64_t searches_ = 0;
};

}  // namespace flitcube
