#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sw/topology/topology.h"

// Several links between the same two nodes.
namespace flitcube {

bool has_parallel_links(const Topology& topology);

// The ports of `from` whose working links lead to `to`, rising.
std::vector<Port> ports_between(const Topology& topology, NodeId from, NodeId to);

// A pair's one route takes one link of each hop, which is too little where its source can send
// faster than that link carries. Its packets then take several *ways*, over all parallel links of
// the same delay and rate. That adds no deadlock, since routes order such links alike.
class LinkSpread {
 public:
  // `topology` must outlive this.
  explicit LinkSpread(const Topology& topology);

  // 1 if there is no choice.
  unsigned ways(NodeId source, std::span<const Hop> route) const;
  // Rewrites the ports of `route`. Any number names a way, and they repeat after ways().
  void take(std::uint64_t way, NodeId source, std::span<Hop> route) const;

 private:
  // Calls `visit(index, ports)` for each hop that has a choice.
  template <typename Visit>
  void for_each_choice(NodeId source, std::span<const Hop> route, Visit visit) const;
  const std::vector<Port>& alike(Channel channel) const {
    return alike_[channel.node * ports_ + channel.port];
  }

  const Topology& topology_;
  std::size_t ports_;
  // For each channel, itself included. Empty if the network has no parallel links.
  std::vector<std::vector<Port>> alike_;
};

}  // namespace flitcube
