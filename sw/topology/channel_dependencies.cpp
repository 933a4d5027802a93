#include "sw/topology/channel_dependencies.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "sw/base/text.h"
#include "sw/firmware/packet_format.h"
#include "sw/topology/endpoints.h"
#include "sw/topology/route_tally.h"

namespace flitcube {

ChannelDependencies::ChannelDependencies(ChannelTable wiring, unsigned vcs, bool has_one_port)
    : wiring_(std::move(wiring)),
      half_bits_(vcs > 1 ? 1 : 0),
      has_one_port_(has_one_port),
      awaited_(turns_of(lane(wiring_.id_count(), 0), 0)) {}

unsigned ChannelDependencies::halves_of(Hop hop) const {
  return vcs_of_class(hop.vc_class, 1 + half_bits_);
}

template <typename Visit>
void ChannelDependencies::for_each_wait(ChannelId held, VcClass held_class, Hop next,
                                        Visit visit) const {
  const auto visit_halves = [&, awaited = halves_of(next)](ChannelId channel, VcClass vc_class) {
    for (unsigned from = halves_of({0, vc_class}); from != 0; from &= from - 1) {
      for (unsigned to = awaited; to != 0; to &= to - 1) {
        visit(lane(channel, std::countr_zero(from)), std::countr_zero(to));
      }
    }
  };
  if (!next.drops_copy || !has_one_port_) return visit_halves(held, held_class);
  wiring_.for_each_link(wiring_.far_node(held), [&](ChannelId out, NodeId) {
    visit_halves(wiring_.opposite(out), VcClass::kAny);
  });
}

void ChannelDependencies::add(NodeId source, const Route& route, std::size_t turns) {
  NodeId node = source;
  for (std::size_t step = 0; step < turns && step + 1 < route.size(); ++step) {
    const ChannelId held = wiring_.id(node, route[step].port);
    const Hop next = route[step + 1];
    for_each_wait(held, route[step].vc_class, next, [&](Lane waiting, unsigned half) {
      awaited_[turns_of(waiting, half)] |= std::uint64_t{1} << next.port;
    });
    node = wiring_.far_node(held);
  }
}

void ChannelDependencies::add_all_routes(const Topology& topology) {
  RouteTally tally(wiring_);
  for (NodeId target = 0; target < topology.endpoint_count(); ++target) {
    for_each_route_to(topology, target, [&](NodeId source, const Route& route) {
      add(source, route, tally.add(source, route));
    });
  }
}

void ChannelDependencies::add_turns_where(
    const std::function<bool(Channel, VcClass, Channel, VcClass)>& allows) {
  const auto class_of = [](unsigned half) { return half == 0 ? VcClass::kLower : VcClass::kUpper; };
  for (Lane held = 0; held < lane(wiring_.id_count(), 0); ++held) {
    const ChannelId id = held >> half_bits_;
    if (!wiring_.works(id)) continue;
    wiring_.for_each_link(wiring_.far_node(id), [&](ChannelId next_id, NodeId) {
      const Channel next = wiring_.channel(next_id);
      for (unsigned half = 0; half <= half_bits_; ++half) {
        if (!allows(wiring_.channel(id), class_of(held & half_bits_), next, class_of(half)))
          continue;
        awaited_[turns_of(held, half)] |= std::uint64_t{1} << next.port;
      }
    });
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

bool ChannelDependencies::admit_after(ChannelId held, VcClass held_class, std::span<const Hop> hops,
                                      bool may_add) {
  refused_.resize(awaited_.size());
  std::vector<std::pair<std::size_t, std::uint64_t>> added;
  bool is_safe = true;
  for (const Hop hop : hops) {
    const std::uint64_t turn = std::uint64_t{1} << hop.port;
    for_each_wait(held, held_class, hop, [&](Lane waiting, unsigned half) {
      const std::size_t turns = turns_of(waiting, half);
      if (!is_safe || (awaited_[turns] & turn) != 0) return;
      is_safe = may_add && (refused_[turns] & turn) == 0 &&
                !leads_to(lane_after(waiting, hop.port, half), waiting);
      (is_safe ? awaited_ : refused_)[turns] |= turn;
      if (is_safe) added.emplace_back(turns, turn);
    });
    held = wiring_.id(wiring_.far_node(held), hop.port);
    held_class = hop.vc_class;
  }
  if (is_safe) return true;
  for (const auto& [place, bit] : added) awaited_[place] &= ~bit;
  return false;
}

ChannelDependencies::Standing ChannelDependencies::standing_of(ChannelId held, VcClass held_class,
                                                               Hop next) const {
  Standing worst = Standing::kPresent;
  for_each_wait(held, held_class, next, [&](Lane waiting, unsigned half) {
    const std::size_t turns = turns_of(waiting, half);
    if ((awaited_[turns] >> next.port & 1) != 0) return;
    const bool is_refused = !refused_.empty() && (refused_[turns] >> next.port & 1) != 0;
    worst = std::max(worst, is_refused ? Standing::kRefused : Standing::kUntried);
  });
  return worst;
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

std::string describe_cycle(const Topology& topology, const std::vector<Channel>& cycle) {
  std::vector<std::string> names;
  names.reserve(cycle.size());
  for (const Channel channel : cycle) {
    names.push_back(fmt::format("{}->{}", channel.node, topology.reverse(channel).value().node));
  }
  return "the routes can deadlock: their channels depend on each other in the cycle " +
         joined(names, ", ");
}

}  // namespace flitcube
