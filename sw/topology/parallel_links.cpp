#include "sw/topology/parallel_links.h"

#include <algorithm>
#include <numeric>

#include "sw/topology/channel_table.h"
#include "sw/topology/link_table.h"

namespace flitcube {

bool has_parallel_links(const Topology& topology) {
  if (topology.geometry() || !topology.sides().empty()) return false;
  std::vector<NodeId> last_seen_from(topology.node_count(), ChannelTable::kNoNode);
  bool found = false;
  for_each_channel(topology, [&](Channel channel) {
    NodeId& from = last_seen_from[topology.reverse(channel).value().node];
    found = found || from == channel.node;
    from = channel.node;
  });
  return found;
}

std::vector<Port> ports_between(const Topology& topology, NodeId from, NodeId to) {
  std::vector<Port> ports;
  for (unsigned port = 0; port < topology.port_count(); ++port) {
    const auto far = topology.reverse({from, static_cast<Port>(port)});
    if (far && far->node == to) ports.push_back(static_cast<Port>(port));
  }
  return ports;
}

LinkSpread::LinkSpread(const Topology& topology)
    : topology_(topology), ports_(topology.port_count()) {
  if (!has_parallel_links(topology)) return;
  alike_.resize(topology.node_count() * ports_);
  for_each_channel(topology, [&](Channel channel) {
    const LinkTraits own = topology.link_traits(channel);
    std::vector<Port>& ports = alike_[channel.node * ports_ + channel.port];
    ports = ports_between(topology, channel.node, topology.reverse(channel).value().node);
    std::erase_if(ports, [&](Port port) {
      const LinkTraits other = topology.link_traits({channel.node, port});
      return other.cycles != own.cycles || other.cycles_per_flit != own.cycles_per_flit;
    });
  });
}

template <typename Visit>
void LinkSpread::for_each_choice(NodeId source, std::span<const Hop> route, Visit visit) const {
  if (alike_.empty() || route.empty()) return;
  const Channel first{source, route[0].port};
  const unsigned first_cycles = topology_.link_traits(first).cycles_per_flit;
  for (std::size_t index = 0; index < route.size(); ++index) {
    const Channel channel{source, route[index].port};
    const unsigned cycles = topology_.link_traits(channel).cycles_per_flit;
    if (alike(first).size() * cycles > first_cycles) visit(index, alike(channel));
    source = topology_.reverse(channel).value().node;
  }
}

unsigned LinkSpread::ways(NodeId source, std::span<const Hop> route) const {
  // Past this, some links get a few ways more than others.
  constexpr std::size_t kMostWays = 5040;
  std::size_t ways = 1;
  for_each_choice(source, route, [&](std::size_t, const std::vector<Port>& ports) {
    ways = std::min(std::lcm(ways, ports.size()), kMostWays);
  });
  return static_cast<unsigned>(ways);
}

void LinkSpread::take(std::uint64_t way, NodeId source, std::span<Hop> route) const {
  for_each_choice(source, route, [&](std::size_t index, const std::vector<Port>& ports) {
    route[index].port = ports[way % ports.size()];
  });
}

}  // namespace flitcube
