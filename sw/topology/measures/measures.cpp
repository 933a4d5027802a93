#include "sw/topology/measures/measures.h"

#include <fmt/format.h>

#include <algorithm>

#include "sw/base/input_error.h"
#include "sw/topology/channel_dependencies.h"
#include "sw/topology/endpoints.h"
#include "sw/topology/kinds/grid.h"
#include "sw/topology/link_table.h"
#include "sw/topology/measures/healthy_distances.h"
#include "sw/topology/measures/pair_distances.h"
#include "sw/topology/route_tally.h"

namespace flitcube {
namespace {

void count_pairs(PairCounts& pairs, const std::vector<unsigned>& distances, NodeId sources) {
  for (const unsigned distance : distances) {
    if (distance >= pairs.size()) pairs.resize(distance + 1);
    pairs[distance] += sources;
  }
}

// Distances from `source` change only if some node has lost every link towards it.
bool keeps_distances(NodeId source, const std::vector<NodeId>& damaged, const ChannelTable& wiring,
                     const HealthyDistances& healthy) {
  return std::all_of(damaged.begin(), damaged.end(), [&](NodeId node) {
    bool has_way_back = node == source;
    wiring.for_each_link(node, [&](ChannelId, NodeId neighbour) {
      has_way_back |= healthy.between(neighbour, source) < healthy.between(node, source);
    });
    return has_way_back;
  });
}

PairCounts pairs_by_symmetry(const ChannelTable& wiring, const Geometry& geometry,
                             WorkPhase& phase) {
  const HealthyDistances healthy(geometry);
  std::vector<NodeId> damaged;
  for (NodeId node = 0; node < wiring.node_count(); ++node) {
    if (wiring.degree(node) < healthy.wiring().degree(node)) damaged.push_back(node);
  }
  std::vector<NodeId> changed;
  std::vector<NodeId> alike(geometry.levels);
  for (NodeId source = 0; source < wiring.node_count(); ++source) {
    phase.advance(0, 0);
    if (keeps_distances(source, damaged, wiring, healthy)) {
      ++alike[source >> geometry.address_bits()];
    } else {
      changed.push_back(source);
    }
  }
  const std::vector<NodeId> one_each(wiring.node_count(), 1);
  PairCounts pairs = count_pairs_by_distance(wiring, changed, one_each, phase);
  for (unsigned level = 0; level < geometry.levels; ++level) {
    count_pairs(pairs, healthy.wiring().distances_from(level << geometry.address_bits()),
                alike[level]);
  }
  return pairs;
}

// A distance in a healthy mesh or torus is the sum of those along its dimensions.
PairCounts pairs_by_dimension(const Topology& grid) {
  const std::vector<unsigned> sides = grid.sides();
  PairCounts pairs{1};
  for (unsigned dimension = 0; dimension < sides.size(); ++dimension) {
    const unsigned side = sides[dimension];
    const bool is_ring = has_rings(grid, dimension);
    PairCounts sums(pairs.size() + (is_ring ? side / 2 : side - 1));
    for (unsigned gap = 0; gap < side; ++gap) {
      const unsigned along = is_ring ? std::min(gap, side - gap) : gap;
      for (std::size_t distance = 0; distance < pairs.size(); ++distance) {
        sums[distance + along] += pairs[distance] * (side - gap) * (gap == 0 ? 1 : 2);
      }
    }
    pairs = std::move(sums);
  }
  return pairs;
}

PairCounts pairs_by_search(const Topology& topology, WorkPhase& phase) {
  const ChannelTable wiring = links_between_routers(topology);
  std::vector<NodeId> endpoints_at(wiring.node_count());
  std::vector<NodeId> routers;
  for (NodeId node = 0; node < topology.endpoint_count(); ++node) {
    ++endpoints_at[routers.emplace_back(topology.router_of(node))];
  }
  return count_pairs_by_distance(wiring, routers, endpoints_at, phase);
}

double mean_over_pairs(std::uint64_t total, NodeId nodes) {
  return nodes == 1 ? 0 : static_cast<double>(total) / (nodes * (nodes - 1.0));
}

}  // namespace

NetworkMeasures measure_network(const Topology& topology, const Context& context) {
  const ChannelTable wiring(topology);
  NetworkMeasures measures;
  for (NodeId node = 0; node < wiring.node_count(); ++node) {
    if (!topology.has_router(node)) continue;
    unsigned degree = 0;
    wiring.for_each_link(
        node, [&](ChannelId, NodeId far) { degree += topology.has_router(far) ? 1 : 0; });
    ++measures.nodes_by_degree[degree];
    measures.links += degree;
  }
  measures.links /= 2;
  WorkPhase phase(context, "measuring distances");
  if (const auto geometry = topology.geometry()) {
    measures.pairs_by_distance = pairs_by_symmetry(wiring, *geometry, phase);
  } else if (!topology.sides().empty() && !topology.has_failed_links()) {
    measures.pairs_by_distance = pairs_by_dimension(topology);
  } else {
    measures.pairs_by_distance = pairs_by_search(topology, phase);
  }
  std::uint64_t total = 0;
  for (std::size_t distance = 0; distance <= measures.diameter(); ++distance) {
    total += distance * measures.pairs_by_distance[distance];
  }
  measures.mean_distance = mean_over_pairs(total, topology.endpoint_count());
  return measures;
}

WireMeasures measure_wires(const Topology& topology, unsigned flit_bits) {
  WireMeasures measures;
  for_each_channel(topology, [&](Channel channel) {
    if (!joins_routers(topology, channel)) return;
    const LinkTraits link = topology.link_traits(channel);
    const unsigned bits = divide_rounding_up(flit_bits, link.cycles_per_flit);
    measures.bits += bits;
    measures.bit_mm += bits * link.length_mm.value_or(0);
    if (!link.length_mm || channel.node > topology.reverse(channel).value().node) return;
    ++measures.links_with_length;
    measures.length_mm += *link.length_mm;
  });
  return measures;
}

void require_measurable_routes(const Topology& topology) {
  if (topology.node_count() > kMaxNodesToMeasureRoutes) {
    throw InputError(fmt::format("{} has {} nodes; all routes can be checked for at most {}",
                                 topology.name(), topology.node_count(), kMaxNodesToMeasureRoutes));
  }
}

RouteMeasures measure_routes(const Topology& topology, const Context& context) {
  require_measurable_routes(topology);
  const ChannelTable wiring(topology);
  ChannelDependencies dependencies(wiring, topology.routes_take_classes() ? 2 : 1);
  const NodeId endpoints = topology.endpoint_count();
  RouteTally tally(wiring);
  RouteMeasures measures;
  std::uint64_t total = 0;
  WorkPhase phase(context, "checking routes");
  for (NodeId target = 0; target < endpoints; ++target) {
    phase.advance(target, endpoints);
    for_each_route_to(topology, target, [&](NodeId source, const Route& route) {
      dependencies.add(source, route, tally.add(source, route));
      const std::size_t hops = hops_between_routers(topology, source, target, route.size());
      total += hops;
      measures.most_hops = std::max(measures.most_hops, hops);
    });
  }
  measures.mean_hops = mean_over_pairs(total, endpoints);
  const std::vector<std::uint64_t> loads = tally.loads();
  for (ChannelId id = 0; id < wiring.id_count(); ++id) {
    if (!wiring.works(id) || !joins_routers(topology, wiring.channel(id))) continue;
    measures.routes_on_busiest_channel = std::max(measures.routes_on_busiest_channel, loads[id]);
  }
  measures.dependency_cycle = dependencies.cycle();
  return measures;
}

}  // namespace flitcube
