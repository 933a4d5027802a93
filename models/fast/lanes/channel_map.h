#pragma once

#include "models/config/config.h"
#include "models/fast/lanes/lanes.h"
#include "sw/topology/wiring.h"

namespace flitcube {

// Where each node's channels lie among the lanes: its router's outputs (links, then ejection), then
// what its interface writes (injection, then the loop for packets to itself).
class ChannelMap {
 public:
  ChannelMap(const RouterConfig& config, NodeId nodes, unsigned link_ports)
      : nodes_(nodes),
        links_(link_ports),
        locals_(config.local_channels(link_ports)),
        vcs_(config.vcs) {}

  NodeId nodes() const { return nodes_; }
  Port links() const { return static_cast<Port>(links_); }
  unsigned locals() const { return locals_; }
  unsigned per_node() const { return links_ + 2 * locals_ + 1; }
  std::size_t count() const { return std::size_t{nodes_} * per_node(); }

  LaneId output(Terminal from) const {
    return from.is_router ? lane(from.node, from.channel) : injection(from.node, from.channel);
  }
  // `local` == locals() is the loop.
  LaneId injection(NodeId node, unsigned local) const {
    return lane(node, links_ + locals_ + local);
  }

  // The node that writes to a lane, and the lane's place among that node's channels.
  Channel writer(LaneId id) const {
    return {id / vcs_ / per_node(), static_cast<Port>(id / vcs_ % per_node())};
  }

 private:
  LaneId lane(NodeId node, unsigned channel) const { return (node * per_node() + channel) * vcs_; }

  NodeId nodes_;
  unsigned links_;
  unsigned locals_;
  unsigned vcs_;
};

}  // namespace flitcube
