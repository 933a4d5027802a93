#include "sw/topology/irregular/detours.h"

#include <algorithm>
#include <tuple>

#include "sw/topology/channel_dependencies.h"

namespace flitcube {
namespace {

constexpr std::uint64_t kDetourWorkPerNode = 100'000;

// Its hops, source and target.
using BrokenRoute = std::tuple<unsigned, NodeId, NodeId>;

// Flipping the same address bits of both ends shifts a whole route, so the routes from one node of
// each level show which others cross a failed link. `visit` gets such a route, one of its channels'
// nodes, and the nodes whose channel of that kind has failed.
template <typename Visit>
void for_each_kind_of_crossing(const Topology& healthy, const ChannelTable& wiring, Visit visit) {
  const NodeId level_size = NodeId{1} << healthy.geometry().value().address_bits();
  const auto kind_of = [&](Channel channel) {
    return wiring.id(channel.node / level_size, channel.port);
  };
  const ChannelTable whole(healthy);
  std::vector<std::vector<NodeId>> failed_by_kind(wiring.id_count() / level_size);
  for (ChannelId id = 0; id < wiring.id_count(); ++id) {
    const Channel channel = wiring.channel(id);
    if (whole.works(id) && !wiring.works(id))
      failed_by_kind[kind_of(channel)].push_back(channel.node);
  }
  for (NodeId source = 0; source < wiring.node_count(); source += level_size) {
    for (NodeId target = 0; target < wiring.node_count(); ++target) {
      const Route route = healthy.route(source, target);
      whole.for_each_hop(source, route, [&](ChannelId id) {
        const Channel channel = wiring.channel(id);
        visit(BrokenRoute(route.size(), source, target), channel.node,
              failed_by_kind[kind_of(channel)]);
      });
    }
  }
}

// Shortest first, as they have the least choice.
std::vector<BrokenRoute> broken_routes(const Topology& healthy, const ChannelTable& wiring) {
  std::vector<BrokenRoute> broken;
  for_each_kind_of_crossing(
      healthy, wiring, [&](BrokenRoute route, NodeId node, const std::vector<NodeId>& failed) {
        const auto [hops, source, target] = route;
        for (const NodeId other : failed)
          broken.emplace_back(hops, source ^ node ^ other, target ^ node ^ other);
      });
  std::sort(broken.begin(), broken.end());
  broken.erase(std::unique(broken.begin(), broken.end()), broken.end());
  return broken;
}

// Any two hops in a row of a healthy route are a route themselves.
std::uint64_t ports_taken_after(const Topology& healthy, Channel channel) {
  const auto middle = healthy.reverse(channel);
  std::uint64_t ports = 0;
  for (Port port = 0; middle && port < healthy.port_count(); ++port) {
    const auto end = healthy.reverse({middle->node, port});
    if (end && healthy.route(channel.node, end->node) == Route{{channel.port}, {port}}) {
      ports |= std::uint64_t{1} << port;
    }
  }
  return ports;
}

// Those of the routes of `healthy` that `wiring` still has. The nodes of a level are all alike.
ChannelDependencies healthy_turns(const Topology& healthy, const ChannelTable& wiring) {
  ChannelDependencies turns(wiring);
  turns.refuse_u_turns();
  const NodeId level_size = NodeId{1} << healthy.geometry().value().address_bits();
  std::vector<std::uint64_t> taken_after(wiring.port_count());
  for (NodeId node = 0; node < wiring.node_count(); ++node) {
    for (unsigned index = 0; index < wiring.port_count(); ++index) {
      const auto port = static_cast<Port>(index);
      if (node % level_size == 0) taken_after[port] = ports_taken_after(healthy, {node, port});
      turns.add_turns(wiring.id(node, port), taken_after[port]);
    }
  }
  return turns;
}

// A detour leaves the old route at or shortly before the failed link, takes a few free hops, and
// then follows the route from there to the target. Of those with the fewest free hops, it takes the
// shortest, and then the least used, that closes no cycle of dependencies.
class DetourSearch {
 public:
  DetourSearch(const Topology& healthy, const ChannelTable& wiring)
      : healthy_(healthy),
        wiring_(wiring),
        turns_(healthy_turns(healthy, wiring)),
        loads_(wiring.id_count()) {}

  bool repair(NodeId source, NodeId target) {
    source_ = source;
    target_ = target;
    const Route old = healthy_.route(source, target);
    const std::size_t working = wiring_.working_hops(source, old);
    const std::vector<NodeId> nodes = healthy_.nodes_on(source, old);
    for (unsigned free_hops = 1; free_hops <= kMaxFreeHops && !exhausted(); ++free_hops) {
      candidates_.clear();
      for (std::size_t back = 0; back <= std::min<std::size_t>(working, free_hops); ++back) {
        route_.assign(old.begin(), old.begin() + working - back);
        wander(nodes[working - back], free_hops);
      }
      if (take_best_candidate()) return true;
    }
    return false;
  }

  Detours& detours() { return detours_; }

 private:
  static constexpr unsigned kMaxFreeHops = 4;

  struct Candidate {
    std::uint64_t load = 0;
    Route route;
  };

  bool exhausted() const {
    return work_ + turns_.work() > kDetourWorkPerNode * wiring_.node_count();
  }

  void wander(NodeId node, unsigned free_hops) {
    if (free_hops == 0 || node == target_) return finish_from(node);
    wiring_.for_each_link(node, [&](ChannelId id, NodeId neighbour) {
      route_.push_back({wiring_.channel(id).port});
      wander(neighbour, free_hops - 1);
      route_.pop_back();
    });
  }

  void finish_from(NodeId node) {
    const std::size_t hops = route_.size();
    if (!detours_.append_route(node, target_, route_)) healthy_.append_route(node, target_, route_);
    work_ += route_.size();
    if (wiring_.working_hops(source_, route_) == route_.size()) {
      Candidate& candidate = candidates_.emplace_back(Candidate{0, route_});
      wiring_.for_each_hop(source_, route_, [&](ChannelId id) { candidate.load += loads_[id]; });
    }
    route_.resize(hops);
  }

  bool take_best_candidate() {
    std::stable_sort(candidates_.begin(), candidates_.end(), [](const auto& a, const auto& b) {
      return std::pair(a.route.size(), a.load) < std::pair(b.route.size(), b.load);
    });
    for (const Candidate& candidate : candidates_) {
      if (exhausted()) break;
      if (!turns_.admit(source_, candidate.route)) continue;
      detours_.add(source_, target_, candidate.route);
      wiring_.for_each_hop(source_, candidate.route, [&](ChannelId id) { ++loads_[id]; });
      return true;
    }
    return false;
  }

  const Topology& healthy_;
  const ChannelTable& wiring_;
  ChannelDependencies turns_;
  Detours detours_;
  // Detours on each channel.
  std::vector<std::uint32_t> loads_;
  std::uint64_t work_ = 0;

  NodeId source_ = 0;
  NodeId target_ = 0;
  Route route_;
  std::vector<Candidate> candidates_;
};

}  // namespace

std::uint64_t crossings_of_failed_links(const Topology& healthy, const ChannelTable& wiring) {
  std::uint64_t crossings = 0;
  for_each_kind_of_crossing(
      healthy, wiring,
      [&](BrokenRoute, NodeId, const std::vector<NodeId>& failed) { crossings += failed.size(); });
  return crossings;
}

std::optional<Detours> find_detours(const Topology& healthy, const ChannelTable& wiring,
                                    const Context& context) {
  WorkPhase phase(context, "routing round failed links");
  std::vector<BrokenRoute> broken = broken_routes(healthy, wiring);
  DetourSearch search(healthy, wiring);
  const std::size_t total = broken.size();
  std::size_t done = 0;
  // A detour may end in another, so a pair that fails can succeed once others have.
  while (!broken.empty()) {
    const auto repaired = std::erase_if(broken, [&](const BrokenRoute& route) {
      if (!search.repair(get<1>(route), get<2>(route))) return false;
      phase.advance(++done, total);
      return true;
    });
    if (repaired == 0) return std::nullopt;
  }
  return std::move(search.detours());
}

}  // namespace flitcube
