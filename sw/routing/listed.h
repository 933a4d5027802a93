#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "sw/routing/routing.h"
#include "sw/topology/channel_dependencies.h"

namespace flitcube {

inline constexpr NodeId kMaxListedEndpoints = 4096;
inline constexpr std::uint64_t kMaxListedHops = 1'000'000'000;

// The routes of a caller's own policy, which is asked once for each pair and never in a run. Put
// them in RouteMemo::listed, and name the routing kListedRouting. Each packet draws one of its
// pair's.
class ListedRoutes {
 public:
  // For two endpoints that differ. Each route must lead from the first to the second.
  using Lister = std::function<std::vector<Route>(NodeId source, NodeId target)>;

  // Throws InputError past the limits, or for a pair that has no route or a wrong one.
  ListedRoutes(const Topology& topology, const Lister& list, const Context& context);

  bool take_classes() const { return take_classes_; }
  bool are_drawn() const { return are_drawn_; }
  std::size_t count(NodeId source, NodeId target) const {
    return first_route_[pair_of(source, target) + 1] - first_route_[pair_of(source, target)];
  }
  std::span<const Hop> route(NodeId source, NodeId target, std::size_t number) const {
    const std::size_t route = first_route_[pair_of(source, target)] + number;
    return std::span(hops_).subspan(first_hop_[route], first_hop_[route + 1] - first_hop_[route]);
  }
  // Of all routes, with one virtual channel or with several.
  const ChannelDependencies& dependencies(unsigned vcs) const {
    return dependencies_[vcs > 1 ? 1 : 0];
  }

 private:
  std::size_t pair_of(NodeId source, NodeId target) const {
    return std::size_t{source} * endpoints_ + target;
  }

  NodeId endpoints_;
  std::vector<std::uint32_t> first_route_{0};
  std::vector<std::uint32_t> first_hop_{0};
  std::vector<Hop> hops_;
  std::vector<ChannelDependencies> dependencies_;
  bool take_classes_ = false;
  bool are_drawn_ = false;
};

// Throws InputError if the context has no such routes, or if they could deadlock in it.
std::unique_ptr<Routing> make_listed(const RoutingContext& context);

}  // namespace flitcube
