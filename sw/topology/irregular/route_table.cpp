#include "sw/topology/irregular/route_table.h"

#include <algorithm>
#include <array>
#include <limits>
#include <optional>
#include <tuple>

#include "sw/topology/endpoints.h"
#include "sw/topology/irregular/dimensions.h"

namespace flitcube {
namespace {

// Channels times targets that the search for a good root may visit.
constexpr std::uint64_t kRootSearchWork = 30'000'000;
constexpr std::uint64_t kMaxRoots = 32;

struct Arc {
  NodeId from = 0;
  NodeId to = 0;
  unsigned dimension = 0;
  Port port = 0;
  bool descends = false;
  // Routes that use it.
  std::int64_t load = 0;
};

// Every channel, in the order in which a route may take them. That order rules out deadlock.
std::vector<Arc> ordered_arcs(const ChannelTable& wiring, const std::vector<unsigned>& dimensions,
                              NodeId root) {
  const std::vector<unsigned> distances = wiring.distances_from(root);
  const auto depth = [&](NodeId node) { return std::int64_t{distances[node]} * kMaxNodes + node; };
  std::vector<Arc> arcs;
  for (NodeId node = 0; node < wiring.node_count(); ++node) {
    wiring.for_each_link(node, [&](ChannelId id, NodeId far) {
      arcs.push_back(
          {node, far, dimensions[id], wiring.channel(id).port, depth(far) > depth(node)});
    });
  }
  const auto rank = [&](const Arc& arc) {
    return std::tuple(arc.dimension, arc.descends, depth(arc.from) * (arc.descends ? 1 : -1),
                      arc.port);
  };
  std::sort(arcs.begin(), arcs.end(),
            [&](const Arc& a, const Arc& b) { return rank(a) < rank(b); });
  return arcs;
}

// Routes one target at a time, around the load of the others.
class TableBuilder {
 public:
  TableBuilder(NodeId nodes, NodeId endpoints, std::vector<Arc> arcs)
      : nodes_(nodes), endpoints_(endpoints), arcs_(std::move(arcs)), table_(nodes) {}

  // False if the order of the arcs leaves some pair without a route.
  bool route_all(const Context& context) {
    WorkPhase phase(context, "targets");
    for (NodeId target = 0; target < nodes_; ++target) {
      phase.advance(target, nodes_);
      if (!route_to(target)) return false;
      add_load(target, 1);
    }
    return true;
  }

  void reroute_all() {
    for (NodeId target = 0; target < nodes_; ++target) {
      add_load(target, -1);
      route_to(target);
      add_load(target, 1);
    }
  }

  // The busiest channel limits throughput, and the hops set the latency.
  double badness() const {
    std::int64_t busiest = 0;
    for (const Arc& arc : arcs_) busiest = std::max(busiest, arc.load);
    return static_cast<double>(busiest) * static_cast<double>(total_load_);
  }

  RouteTable& table() { return table_; }

 private:
  static constexpr double kNoWay = std::numeric_limits<double>::infinity();
  // In hops, for a channel with the mean load; it grows with the square of the load.
  static constexpr double kPriceOfLoad = 0.1;

  bool route_to(NodeId target) {
    RouteTable::Step* const steps = table_.steps_to(target);
    const double per_mean_load = arcs_.size() / static_cast<double>(total_load_ + nodes_);
    std::vector<double> costs(2 * nodes_, kNoWay);
    // A node keeps the last dimension in which it can start, so that two states are enough.
    std::vector<unsigned> first_dimension(nodes_, 0);
    costs[2 * target] = 0;
    first_dimension[target] = std::numeric_limits<unsigned>::max();
    for (std::size_t left = arcs_.size(); left > 0; --left) {
      const Arc& arc = arcs_[left - 1];
      if (first_dimension[arc.from] > arc.dimension) continue;
      const bool must_descend = arc.descends && first_dimension[arc.to] == arc.dimension;
      const double load = static_cast<double>(arc.load) * per_mean_load;
      const double cost =
          costs[2 * arc.to + (must_descend ? 1 : 0)] + 1 + kPriceOfLoad * load * load;
      if (cost >= costs[2 * arc.from]) continue;
      first_dimension[arc.from] = arc.dimension;
      for (NodeId state = 2 * arc.from; state <= last_state_using(arc); ++state) {
        costs[state] = cost;
        steps[state] = {arc.port, must_descend};
      }
    }
    for (NodeId node = 0; node < nodes_; ++node) {
      if (costs[2 * node] == kNoWay) return false;
    }
    return true;
  }

  void add_load(NodeId target, std::int64_t sign) {
    if (target >= endpoints_) return;
    const RouteTable::Step* const steps = table_.steps_to(target);
    std::vector<std::int64_t> routes(2 * nodes_);
    for (NodeId node = 0; node < endpoints_; ++node) routes[2 * node] = sign;
    for (Arc& arc : arcs_) {
      if (arc.from == target) continue;
      for (NodeId state = 2 * arc.from; state <= last_state_using(arc); ++state) {
        if (steps[state].port != arc.port) continue;
        routes[2 * arc.to + (steps[state].must_descend ? 1 : 0)] += routes[state];
        arc.load += routes[state];
        total_load_ += routes[state];
      }
    }
  }

  static NodeId last_state_using(const Arc& arc) { return 2 * arc.from + (arc.descends ? 1 : 0); }

  NodeId nodes_;
  NodeId endpoints_;
  std::vector<Arc> arcs_;
  RouteTable table_;
  std::int64_t total_load_ = 0;
};

// The link of an endpoint without a router comes first in a route or last, so none passes through.
std::vector<unsigned> with_plugs_at_ends(std::vector<unsigned> dimensions, const Topology& topology,
                                         const ChannelTable& wiring) {
  for (unsigned& dimension : dimensions) ++dimension;
  const unsigned last = std::ranges::max(dimensions);
  for (NodeId node = 0; node < topology.endpoint_count(); ++node) {
    if (topology.has_router(node)) continue;
    dimensions[wiring.id(node, 0)] = 0;
    dimensions[wiring.opposite(wiring.id(node, 0))] = last + 1;
  }
  return dimensions;
}

// None on a large graph, which gets one all the same.
std::uint64_t affordable_tables(const ChannelTable& wiring) {
  return kRootSearchWork / wiring.node_count() / wiring.id_count();
}

std::vector<NodeId> roots_to_try(const ChannelTable& wiring) {
  const NodeId nodes = wiring.node_count();
  std::vector<NodeId> roots(
      std::clamp<NodeId>(std::min(affordable_tables(wiring), kMaxRoots), 1, nodes));
  for (NodeId index = 0; index < roots.size(); ++index) roots[index] = index * nodes / roots.size();
  return roots;
}

// The graph's own dimensions and, in case those leave a pair without a route, one for all links.
std::array<std::vector<unsigned>, 2> dimensions_to_try(const Topology& topology,
                                                       const ChannelTable& wiring) {
  const std::vector<unsigned> own = find_dimensions(links_between_routers(topology));
  return {with_plugs_at_ends(own, topology, wiring),
          with_plugs_at_ends(std::vector<unsigned>(own.size()), topology, wiring)};
}

// From each node, over arcs in their order.
std::vector<unsigned> fewest_hops_to(NodeId target, NodeId nodes, const std::vector<Arc>& arcs) {
  std::vector<unsigned> hops(nodes, kMaxNodes);
  hops[target] = 0;
  std::for_each(arcs.rbegin(), arcs.rend(), [&](const auto& arc) {
    hops[arc.from] = std::min(hops[arc.from], hops[arc.to] + 1);
  });
  return hops;
}

std::optional<TableBuilder> best_over_roots(const ChannelTable& wiring, NodeId endpoints,
                                            const std::vector<unsigned>& dimensions,
                                            const Context& context) {
  std::optional<TableBuilder> best;
  for (const NodeId root : roots_to_try(wiring)) {
    TableBuilder builder(wiring.node_count(), endpoints, ordered_arcs(wiring, dimensions, root));
    if (!builder.route_all(context)) break;
    if (!best || builder.badness() < best->badness()) best.emplace(std::move(builder));
  }
  if (best && affordable_tables(wiring) > 0) best->reroute_all();
  return best;
}

}  // namespace

RouteTable build_route_table(const Topology& topology, const Context& context) {
  const WorkPhase phase(context, "making a route table");
  const ChannelTable wiring(topology);
  std::optional<RouteTable> table;
  for (const std::vector<unsigned>& dimensions : dimensions_to_try(topology, wiring)) {
    if (auto best = best_over_roots(wiring, topology.endpoint_count(), dimensions, context)) {
      table = std::move(best->table());
      break;
    }
  }
  return std::move(table).value();
}

bool table_must_go_round(const Topology& topology, NodeId target) {
  const ChannelTable wiring(topology);
  const std::vector<unsigned> distances = wiring.distances_from(target);
  for (const std::vector<unsigned>& dimensions : dimensions_to_try(topology, wiring)) {
    for (const NodeId root : roots_to_try(wiring)) {
      const std::vector<unsigned> hops =
          fewest_hops_to(target, wiring.node_count(), ordered_arcs(wiring, dimensions, root));
      if (std::equal(hops.begin(), hops.begin() + topology.endpoint_count(), distances.begin())) {
        return false;
      }
    }
  }
  return true;
}

const RouteTable& LazyRouteTable::build() const {
  const std::lock_guard lock(mutex_);
  if (!table_) table_ = build_route_table(topology_, context_);
  built_.store(&*table_, std::memory_order_release);
  return *table_;
}

}  // namespace flitcube
