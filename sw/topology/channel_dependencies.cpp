#include "sw/topology/channel_dependencies.h"

#include <algorithm>
#include <bit>
#include <utility>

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

void ChannelDependencies::add_all_climbs() {
  for (ChannelId held = 0; held < wiring_.id_count(); ++held) {
    if (!wiring_.works(held)) continue;
    wiring_.for_each_link(wiring_.far_node(held), [&](ChannelId next, NodeId) {
      awaited_[2 * held][1] |= std::uint64_t{1} << wiring_.channel(next).port;
    });
  }
}

bool ChannelDependencies::admit(NodeId source, const Route& route) {
  std::vector<std::pair<std::uint64_t*, std::uint64_t>> added;
  NodeId node = source;
  for (std::size_t step = 0; step + 1 < route.size(); ++step) {
    const Lane held = lane({node, route[step].port}, halves_of(route[step]) >> 1);
    node = wiring_.far_node(held / 2);
    const unsigned half = halves_of(route[step + 1]) >> 1;
    const std::uint64_t turn = std::uint64_t{1} << route[step + 1].port;
    std::uint64_t& turns = awaited_[held][half];
    if ((turns & turn) != 0) continue;
    if (leads_to(lane({node, route[step + 1].port}, half), held)) {
      for (const auto& [place, bit] : added) *place &= ~bit;
      return false;
    }
    turns |= turn;
    added.emplace_back(&turns, turn);
  }
  return true;
}

bool ChannelDependencies::leads_to(Lane start, Lane goal) {
  seen_in_search_.resize(awaited_.size());
  ++search_;
  for (std::vector<Lane> stack{start}; !stack.empty();) {
    const Lane at = stack.back();
    stack.pop_back();
    if (at == goal) return true;
    for (unsigned half = 0; half < 2; ++half) {
      for (std::uint64_t ports = awaited_[at][half]; ports != 0; ports &= ports - 1) {
        const Lane next = 2 * wiring_.id(wiring_.far_node(at / 2), std::countr_zero(ports)) + half;
        if (std::exchange(seen_in_search_[next], search_) != search_) stack.push_back(next);
      }
    }
  }
  return false;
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
