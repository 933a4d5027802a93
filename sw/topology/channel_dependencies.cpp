#include "sw/topology/channel_dependencies.h"

#include <algorithm>
#include <bit>

#include "sw/firmware/packet_format.h"

namespace flitcube {

ChannelDependencies::ChannelDependencies(const Topology& topology, unsigned vcs)
    : topology_(topology),
      wiring_(topology),
      ports_(topology.port_count()),
      vcs_(vcs),
      awaited_(2 * topology.node_count() * ports_) {}

ChannelDependencies::Lane ChannelDependencies::lane(Channel channel, unsigned half) const {
  return 2 * (channel.node * ports_ + channel.port) + half;
}

Channel ChannelDependencies::channel_of(Lane lane) const {
  return {lane / 2 / ports_, static_cast<Port>(lane / 2 % ports_)};
}

unsigned ChannelDependencies::halves_of(Hop hop) const {
  return vcs_of_class(hop.vc_class, std::min(vcs_, 2U));
}

void ChannelDependencies::add(NodeId source, const Route& route) {
  NodeId node = source;
  for (std::size_t step = 0; step + 1 < route.size(); ++step) {
    const Channel held{node, route[step].port};
    const Hop next = route[step + 1];
    const unsigned held_halves = halves_of(route[step]);
    const unsigned next_halves = halves_of(next);
    for (unsigned half = 0; half < 2; ++half) {
      if ((held_halves >> half & 1) == 0) continue;
      auto& awaited = awaited_[lane(held, half)];
      awaited[0] |= std::uint64_t{next_halves & 1} << next.port;
      awaited[1] |= std::uint64_t{next_halves >> 1} << next.port;
    }
    node = wiring_.far_node(wiring_.id(node, held.port));
  }
}

void ChannelDependencies::add_all_routes() {
  Route route;
  for (NodeId source = 0; source < topology_.endpoint_count(); ++source) {
    for (NodeId target = 0; target < topology_.endpoint_count(); ++target) {
      route.clear();
      topology_.append_route(source, target, route);
      add(source, route);
    }
  }
}

// A depth-first search that crosses each dependency out of a copy as it follows it.
std::optional<std::vector<Channel>> ChannelDependencies::cycle() const {
  auto unexplored = awaited_;
  std::vector<bool> on_path(awaited_.size());
  std::vector<Lane> path;
  for (Lane root = 0; root < awaited_.size(); ++root) {
    for (path.assign(1, root); !path.empty();) {
      auto& ports = unexplored[path.back()];
      const unsigned half = ports[0] != 0 ? 0 : 1;
      on_path[path.back()] = ports[half] != 0;
      if (ports[half] == 0) {
        path.pop_back();
        continue;
      }
      const NodeId far = topology_.reverse(channel_of(path.back())).value().node;
      const Lane next = lane({far, static_cast<Port>(std::countr_zero(ports[half]))}, half);
      ports[half] &= ports[half] - 1;
      if (on_path[next]) {
        std::vector<Channel> channels;
        for (auto at = std::find(path.begin(), path.end(), next); at != path.end(); ++at) {
          channels.push_back(channel_of(*at));
        }
        return channels;
      }
      path.push_back(next);
    }
  }
  return std::nullopt;
}

}  // namespace flitcube
