#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "sw/topology/topology.h"

namespace flitcube {

using ChannelId = std::uint32_t;

// A network's wiring in flat arrays, for searches.
class ChannelTable {
 public:
  static constexpr NodeId kNoNode = ~NodeId{0};
  static constexpr unsigned kUnreachable = ~0U;

  // No port has a link yet.
  ChannelTable(NodeId nodes, unsigned ports);
  explicit ChannelTable(const Topology& topology);

  void connect(Channel one, Channel other);
  // Removes both directions.
  void disconnect(Channel channel);

  NodeId node_count() const { return nodes_; }
  unsigned port_count() const { return ports_; }
  // Ports without a link are counted too.
  ChannelId id_count() const { return nodes_ * ports_; }
  ChannelId id(NodeId node, unsigned port) const { return node * ports_ + port; }
  Channel channel(ChannelId id) const { return {id / ports_, static_cast<Port>(id % ports_)}; }

  bool works(ChannelId id) const { return far_nodes_[id] != kNoNode; }
  NodeId far_node(ChannelId id) const { return far_nodes_[id]; }
  Port far_port(ChannelId id) const { return far_ports_[id]; }
  ChannelId opposite(ChannelId id) const { return this->id(far_node(id), far_port(id)); }
  // As Topology::reverse().
  std::optional<Channel> reverse(Channel channel) const {
    const ChannelId out = id(channel.node, channel.port);
    if (channel.port >= ports_ || !works(out)) return std::nullopt;
    return Channel{far_node(out), far_port(out)};
  }

  // Calls `visit(channel id, neighbour)` for each working link of `node`.
  template <typename Visit>
  void for_each_link(NodeId node, Visit&& visit) const {
    for (ChannelId out = id(node, 0), end = out + ports_; out != end; ++out) {
      if (works(out)) visit(out, far_node(out));
    }
  }

  // Calls `visit(channel id)` along `route`, which must follow working links.
  template <typename Visit>
  void for_each_hop(NodeId source, std::span<const Hop> route, Visit&& visit) const {
    NodeId node = source;
    for (const Hop hop : route) {
      visit(id(node, hop.port));
      node = far_node(id(node, hop.port));
    }
  }

  unsigned degree(NodeId node) const;
  // The hops of `route` before its first port without a working link.
  std::size_t working_hops(NodeId source, const Route& route) const;
  std::vector<unsigned> distances_from(NodeId source) const;

  friend bool operator==(const ChannelTable&, const ChannelTable&) = default;

 private:
  NodeId nodes_;
  unsigned ports_;
  std::vector<NodeId> far_nodes_;
  std::vector<Port> far_ports_;
};

// Each link takes the next port at both of its nodes. One from a node to itself takes one port.
ChannelTable table_of(const std::vector<std::pair<NodeId, NodeId>>& links);

}  // namespace flitcube
