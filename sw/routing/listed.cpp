#include "sw/routing/listed.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "sw/base/input_error.h"
#include "sw/base/text.h"
#include "sw/topology/parallel_links.h"

namespace flitcube {
namespace {

class Listed final : public Routing {
 public:
  Listed(std::shared_ptr<const ListedRoutes> routes, unsigned vcs)
      : routes_(std::move(routes)), vcs_(vcs) {}

  Legs legs() const override { return routes_->are_drawn() ? Legs::kListed : Legs::kPlanned; }

  TurnRule turns() const override {
    return [&graph = routes_->dependencies(vcs_)](Channel held, VcClass held_class, Channel next,
                                                  VcClass next_class) {
      return graph.standing_of(graph.wiring().id(held.node, held.port), held_class,
                               {next.port, next_class}) == ChannelDependencies::Standing::kPresent;
    };
  }

  void append_route(NodeId source, NodeId target, Random& random, Route& route) const override {
    const std::size_t count = choices(source, target);
    append_choice(source, target, count > 1 ? random.below(count) : 0, route);
  }

  std::size_t choices(NodeId source, NodeId target) const override {
    return routes_->count(source, target);
  }
  void append_choice(NodeId source, NodeId target, std::size_t number,
                     Route& route) const override {
    const std::span<const Hop> hops = routes_->route(source, target, number);
    route.insert(route.end(), hops.begin(), hops.end());
  }

 private:
  std::shared_ptr<const ListedRoutes> routes_;
  unsigned vcs_;
};

void require_way(const Topology& topology, NodeId source, NodeId target, const Route& route) {
  const NodeId end = topology.nodes_on(source, route).back();
  if (end == target) return;
  throw InputError(
      fmt::format("a route from node {} to node {} ends at node {}", source, target, end));
}

}  // namespace

ListedRoutes::ListedRoutes(const Topology& topology, const Lister& list, const Context& context)
    : endpoints_(topology.endpoint_count()),
      dependencies_{ChannelDependencies(topology, 1), ChannelDependencies(topology, 2)} {
  if (endpoints_ > kMaxListedEndpoints) {
    throw InputError(
        fmt::format("a routing function is asked about every pair, of up to {} endpoints",
                    with_commas(kMaxListedEndpoints)));
  }
  WorkPhase phase(context, "listing the routes");
  const LinkSpread spread(topology);
  for (NodeId source = 0; source < endpoints_; ++source) {
    for (NodeId target = 0; target < endpoints_; ++target) {
      phase.advance(source, endpoints_);
      std::vector<Route> routes = source == target ? std::vector<Route>(1) : list(source, target);
      if (routes.empty()) {
        throw InputError(fmt::format("there is no route from node {} to node {}", source, target));
      }
      are_drawn_ |= routes.size() > 1;
      for (Route& route : routes) {
        require_way(topology, source, target, route);
        if (hops_.size() + route.size() > kMaxListedHops) {
          throw InputError(
              fmt::format("the routes have more than {} hops in all", with_commas(kMaxListedHops)));
        }
        take_classes_ |= std::ranges::count(route, VcClass::kUpper, &Hop::vc_class) != 0;
        hops_.insert(hops_.end(), route.begin(), route.end());
        first_hop_.push_back(hops_.size());
        for (unsigned way = 0, ways = spread.ways(source, route); way < ways; ++way) {
          spread.take(way, source, route);
          for (ChannelDependencies& graph : dependencies_) graph.add(source, route);
        }
      }
      first_route_.push_back(first_hop_.size() - 1);
    }
  }
}

std::unique_ptr<Routing> make_listed(const RoutingContext& context) {
  const std::shared_ptr<const ListedRoutes>& routes = context.memo.listed;
  if (!routes) throw InputError("a routing can be a function only in Python, or in the library");
  if (const auto cycle = routes->dependencies(context.vcs).cycle()) {
    const bool lacks_classes = context.vcs == 1 && !routes->dependencies(2).cycle();
    throw InputError(
        fmt::format("{}; {}", describe_cycle(context.topology, *cycle),
                    lacks_classes ? "their classes need router.vcs of 2 or more"
                                  : "change them, or give their hops the classes lower and upper"));
  }
  return std::make_unique<Listed>(routes, context.vcs);
}

}  // namespace flitcube
