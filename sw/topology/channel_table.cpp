#include "sw/topology/channel_table.h"

#include <algorithm>

namespace flitcube {

ChannelTable::ChannelTable(NodeId nodes, unsigned ports)
    : nodes_(nodes), ports_(ports), far_nodes_(id_count(), kNoNode), far_ports_(id_count()) {}

ChannelTable::ChannelTable(const Topology& topology)
    : ChannelTable(topology.node_count(), topology.port_count()) {
  for (ChannelId out = 0; out < id_count(); ++out) {
    if (works(out)) continue;
    if (const auto back = topology.reverse(channel(out))) connect(channel(out), *back);
  }
}

void ChannelTable::connect(Channel one, Channel other) {
  far_nodes_[id(one.node, one.port)] = other.node;
  far_ports_[id(one.node, one.port)] = other.port;
  far_nodes_[id(other.node, other.port)] = one.node;
  far_ports_[id(other.node, other.port)] = one.port;
}

void ChannelTable::disconnect(Channel channel) {
  const ChannelId out = id(channel.node, channel.port);
  if (!works(out)) return;
  far_nodes_[opposite(out)] = kNoNode;
  far_nodes_[out] = kNoNode;
}

unsigned ChannelTable::degree(NodeId node) const {
  unsigned links = 0;
  for_each_link(node, [&](ChannelId, NodeId) { ++links; });
  return links;
}

std::size_t ChannelTable::working_hops(NodeId source, const Route& route) const {
  NodeId node = source;
  for (std::size_t hops = 0; hops < route.size(); ++hops) {
    node = far_node(id(node, route[hops].port));
    if (node == kNoNode) return hops;
  }
  return route.size();
}

std::vector<unsigned> ChannelTable::distances_from(NodeId source) const {
  std::vector<unsigned> distances(nodes_, kUnreachable);
  std::vector<NodeId> queue{source};
  queue.reserve(nodes_);
  distances[source] = 0;
  for (std::size_t front = 0; front < queue.size() && queue.size() < nodes_; ++front) {
    const NodeId node = queue[front];
    for_each_link(node, [&](ChannelId, NodeId neighbour) {
      if (distances[neighbour] != kUnreachable) return;
      distances[neighbour] = distances[node] + 1;
      queue.push_back(neighbour);
    });
  }
  return distances;
}

ChannelTable table_of(const std::vector<std::pair<NodeId, NodeId>>& links) {
  std::vector<Port> used;
  std::vector<std::pair<Channel, Channel>> ends;
  for (const auto& [one, other] : links) {
    used.resize(std::max<std::size_t>(used.size(), std::max(one, other) + 1));
    ends.push_back({{one, used[one]}, {other, used[other]}});
    ++used[one];
    if (other != one) ++used[other];
  }
  ChannelTable wiring(used.size(), std::ranges::max(used));
  for (const auto& [one, other] : ends) wiring.connect(one, other);
  return wiring;
}

}  // namespace flitcube
