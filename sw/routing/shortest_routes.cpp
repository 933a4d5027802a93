#include "sw/routing/shortest_routes.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include "sw/base/input_error.h"
#include "sw/routing/routing.h"
#include "sw/routing/stretch.h"
#include "sw/topology/channel_table.h"
#include "sw/topology/endpoints.h"
#include "sw/topology/irregular/route_table.h"
#include "sw/topology/make_topology.h"
#include "sw/topology/wrapped_network.h"

namespace flitcube {
namespace {

// The load of each channel under the network's own routes, beside that of traffic which every node
// splits over all its shortest ways, in proportion to the links' rates.
class LoadComparison {
 public:
  explicit LoadComparison(const Topology& topology)
      : topology_(topology),
        wiring_(topology),
        rates_(wiring_.id_count()),
        own_(wiring_.id_count()),
        split_(wiring_.id_count()) {
    for (ChannelId id = 0; id < wiring_.id_count(); ++id) {
      if (!wiring_.works(id)) continue;
      rates_[id] = 1.0 / topology.link_traits(wiring_.channel(id)).cycles_per_flit;
    }
  }

  // False as soon as a route is longer than it need be.
  bool add_routes_to(NodeId target) {
    const std::vector<unsigned> distances = wiring_.distances_from(target);
    Route route;
    for (NodeId source = 0; source < topology_.endpoint_count(); ++source) {
      route.clear();
      topology_.append_route(source, target, route);
      if (route.size() > distances[source]) return false;
      wiring_.for_each_hop(source, route, [&](ChannelId id) { ++own_[id]; });
      hops_ += route.size();
    }
    add_split(distances);
    return true;
  }

  std::uint64_t hops() const { return hops_; }

  // Whether the busiest channel carries little more than it would under the split.
  bool is_even() const {
    constexpr double kMostExcess = 1.1;
    return busiest(own_) <= kMostExcess * busiest(split_);
  }

 private:
  void add_split(const std::vector<unsigned>& distances) {
    std::vector<NodeId> farthest_first(wiring_.node_count());
    std::iota(farthest_first.begin(), farthest_first.end(), 0);
    std::ranges::sort(farthest_first, std::greater(),
                      [&](NodeId node) { return std::pair(distances[node], node); });
    std::vector<double> passing(wiring_.node_count());
    std::fill_n(passing.begin(), topology_.endpoint_count(), 1);
    for (const NodeId node : farthest_first) {
      double rate = 0;
      wiring_.for_each_link(node, [&](ChannelId id, NodeId far) {
        if (distances[far] < distances[node]) rate += rates_[id];
      });
      wiring_.for_each_link(node, [&](ChannelId id, NodeId far) {
        if (distances[far] >= distances[node]) return;
        const double share = passing[node] * rates_[id] / rate;
        split_[id] += share;
        passing[far] += share;
      });
    }
  }

  double busiest(const std::vector<double>& loads) const {
    double most = 0;
    for (ChannelId id = 0; id < wiring_.id_count(); ++id) {
      if (!wiring_.works(id) || !joins_routers(topology_, wiring_.channel(id))) continue;
      most = std::max(most, loads[id] / rates_[id]);
    }
    return most;
  }

  const Topology& topology_;
  ChannelTable wiring_;
  std::vector<double> rates_;
  std::vector<double> own_;
  std::vector<double> split_;
  std::uint64_t hops_ = 0;
};

bool has_short_and_even_routes(const Topology& topology) {
  // Past this, the targets so far are too few to tell of the load, and only length counts.
  constexpr std::uint64_t kAffordableHops = 40'000'000;
  std::vector<NodeId> targets(topology.endpoint_count());
  std::iota(targets.begin(), targets.end(), 0);
  Random(0).shuffle(targets);
  if (topology.has_route_table() && table_must_go_round(topology, targets[0])) return false;
  LoadComparison loads(topology);
  for (const NodeId target : targets) {
    if (loads.hops() > kAffordableHops) return true;
    if (!loads.add_routes_to(target)) return false;
  }
  return loads.is_even();
}

// A cube or BH needs no table, and a failed link lengthens few of its routes. A plan has to repay a
// second virtual channel and, on a large one, the time that it takes.
bool has_nearly_shortest_routes(const Topology& topology) {
  constexpr NodeId kQuicklyPlanned = 1024;
  if (topology.node_count() > kMaxGraphNodes) return true;
  const auto own = routing_policy(kDefaultRouting).make({topology});
  return stretch_of(topology, *own).extra_hops <=
         (topology.node_count() <= kQuicklyPlanned ? 0.01 : 0.1);
}

class RoutedNetwork final : public WrappedNetwork {
 public:
  RoutedNetwork(std::shared_ptr<const Topology> topology, std::unique_ptr<Routing> routing,
                unsigned vcs)
      : WrappedNetwork(std::move(topology)),
        routing_(std::move(routing)),
        takes_classes_(routing_->legs() == Routing::Legs::kOne ? inner().routes_take_classes()
                                                               : vcs > 1) {}

  bool routes_take_classes() const override { return takes_classes_; }
  bool has_route_table() const override { return false; }

  void append_route(NodeId source, NodeId target, Route& route) const override {
    if (std::max(source, target) >= endpoint_count()) {
      return inner().append_route(source, target, route);
    }
    Random unused(0);
    routing_->append_route(source, target, unused, route);
  }

 private:
  std::unique_ptr<Routing> routing_;
  bool takes_classes_;
};

}  // namespace

bool own_routes_suffice(const Topology& topology) {
  if (topology.has_minimal_rule() || is_routed_by_shortest_rule(topology)) return true;
  return topology.geometry() ? has_nearly_shortest_routes(topology)
                             : has_short_and_even_routes(topology);
}

std::unique_ptr<Topology> with_routing(std::shared_ptr<const Topology> topology,
                                       std::string_view routing, unsigned vcs, unsigned link_cycles,
                                       const Context& context, const RouteMemo& memo) {
  const RoutingPolicy& policy = routing_policy(routing);
  auto routes = policy.needs_vc_classes ? nullptr
                                        : policy.make({.topology = *topology,
                                                       .vcs = vcs,
                                                       .link_cycles = link_cycles,
                                                       .memo = memo,
                                                       .caller = &context});
  if (!routes || routes->legs() == Routing::Legs::kListed) {
    throw InputError(fmt::format(
        "{} draws a route for each packet, and here each pair of nodes keeps one; use dor, minimal "
        "or least-delay",
        policy.name));
  }
  return std::make_unique<RoutedNetwork>(std::move(topology), std::move(routes), vcs);
}

}  // namespace flitcube
