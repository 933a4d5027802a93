#include "sw/topology/channel_dependencies.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "sw/firmware/packet_format.h"
#include "sw/topology/endpoints.h"

namespace flitcube {

ChannelDependencies::ChannelDependencies(ChannelTable wiring, unsigned vcs)
    : wiring_(std::move(wiring)),
      half_bits_(vcs > 1 ? 1 : 0),
      awaited_(turns_of(lane(wiring_.id_count(), 0), 0)) {}

unsigned ChannelDependencies::halves_of(Hop hop) const {
  return vcs_of_class(hop.vc_class, 1 + half_bits_);
}

void ChannelDependencies::add(NodeId source, const Route& route) {
  NodeId node = source;
  for (std::size_t step = 0; step + 1 < route.size(); ++step) {
    const ChannelId held = wiring_.id(node, route[step].port);
    const Hop next = route[step + 1];
    const unsigned held_halves = halves_of(route[step]);
    const unsigned next_halves = halves_of(next);
    for (unsigned half = 0; half < 2; ++half) {
      if ((held_halves >> half & 1) == 0) continue;
      std::uint64_t* const awaited = &awaited_[turns_of(lane(held, half), 0)];
      awaited[0] |= std::uint64_t{next_halves & 1} << next.port;
      awaited[half_bits_] |= std::uint64_t{next_halves >> 1} << next.port;
    }
    node = wiring_.far_node(held);
  }
}

void ChannelDependencies::add_all_routes(const Topology& topology) {
  for (NodeId target = 0; target < topology.endpoint_count(); ++target) {
    for_each_route_to(topology, target,
                      [&](NodeId source, const Route& route) { add(source, route); });
  }
}

void ChannelDependencies::add_all_climbs() {
  for (ChannelId held = 0; half_bits_ != 0 && held < wiring_.id_count(); ++held) {
    if (!wiring_.works(held)) continue;
    wiring_.for_each_link(wiring_.far_node(held), [&](ChannelId next, NodeId) {
      awaited_[turns_of(lane(held, 0), 1)] |= std::uint64_t{1} << wiring_.channel(next).port;
    });
  }
}

void ChannelDependencies::refuse_u_turns() {
  refused_.resize(awaited_.size());
  for (ChannelId held = 0; held < wiring_.id_count(); ++held) {
    refused_[turns_of(lane(held, 0), 0)] |= std::uint64_t{1} << wiring_.far_port(held);
  }
}

bool ChannelDependencies::admit(NodeId source, const Route& route) {
  if (route.empty()) return true;
  refused_.resize(awaited_.size());
  std::vector<std::pair<std::size_t, std::uint64_t>> added;
  Lane held = lane(wiring_.id(source, route[0].port), halves_of(route[0]) >> 1);
  for (const Hop hop : std::span(route).subspan(1)) {
    const unsigned half = halves_of(hop) >> 1;
    const Lane next = lane_after(held, hop.port, half);
    const std::size_t turns = turns_of(held, half);
    const std::uint64_t turn = std::uint64_t{1} << hop.port;
    if ((awaited_[turns] & turn) == 0) {
      if ((refused_[turns] & turn) != 0 || leads_to(next, held)) {
        if (added.empty()) refused_[turns] |= turn;
        for (const auto& [place, bit] : added) awaited_[place] &= ~bit;
        return false;
      }
      awaited_[turns] |= turn;
      added.emplace_back(turns, turn);
    }
    held = next;
  }
  return true;
}

bool ChannelDependencies::leads_to(Lane start, Lane goal) {
  seen_in_search_.resize(awaited_.size() >> half_bits_);
  ++search_;
  for (std::vector<Lane> stack{start}; !stack.empty(); ++work_) {
    const Lane at = stack.back();
    stack.pop_back();
    if (at == goal) return true;
    const ChannelId first = wiring_.id(wiring_.far_node(at >> half_bits_), 0);
    for (unsigned half = 0; half <= half_bits_; ++half) {
      for (std::uint64_t ports = awaited_[turns_of(at, half)]; ports != 0; ports &= ports - 1) {
        const ChannelId channel = first + std::countr_zero(ports);
        if (!wiring_.works(channel)) continue;
        const Lane next = lane(channel, half);
        if (std::exchange(seen_in_search_[next], search_) != search_) stack.push_back(next);
      }
    }
  }
  return false;
}

// A depth-first search that crosses each dependency out of a copy as it follows it.
std::optional<std::vector<Channel>> ChannelDependencies::cycle() const {
  auto unexplored = awaited_;
  std::vector<bool> on_path(awaited_.size() >> half_bits_);
  std::vector<Lane> path;
  for (Lane root = 0; root < on_path.size(); ++root) {
    for (path.assign(1, root); !path.empty();) {
      const unsigned half = unexplored[turns_of(path.back(), 0)] != 0 ? 0 : half_bits_;
      std::uint64_t& ports = unexplored[turns_of(path.back(), half)];
      on_path[path.back()] = ports != 0;
      if (ports == 0) {
        path.pop_back();
        continue;
      }
      const Lane next = lane_after(path.back(), std::countr_zero(ports), half);
      ports &= ports - 1;
      if (on_path[next]) {
        std::vector<Channel> channels;
        for (auto at = std::find(path.begin(), path.end(), next); at != path.end(); ++at) {
          channels.push_back(wiring_.channel(*at >> half_bits_));
        }
        return channels;
      }
      path.push_back(next);
    }
  }
  return std::nullopt;
}

}  // namespace flitcube
