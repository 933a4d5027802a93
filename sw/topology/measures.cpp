#include "sw/topology/measures.h"

#include <fmt/core.h>

#include <algorithm>

#include "sw/base/input_error.h"
#include "sw/base/status_line.h"
#include "sw/topology/channel_dependencies.h"
#include "sw/topology/healthy_distances.h"

namespace flitcube {
namespace {

using PairCounts = std::vector<std::uint64_t>;

void count_pairs(PairCounts& pairs, const std::vector<unsigned>& distances, NodeId sources = 1) {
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

PairCounts pairs_by_symmetry(const ChannelTable& wiring, const Geometry& geometry) {
  const HealthyDistances healthy(geometry);
  std::vector<NodeId> damaged;
  for (NodeId node = 0; node < wiring.node_count(); ++node) {
    if (wiring.degree(node) < healthy.wiring().degree(node)) damaged.push_back(node);
  }
  StatusPhase phase("measuring distances");
  PairCounts pairs;
  const NodeId level_size = NodeId{1} << geometry.address_bits();
  for (NodeId first = 0; first < wiring.node_count(); first += level_size) {
    NodeId alike = 0;
    for (NodeId source = first; source < first + level_size; ++source) {
      phase.advance(source, wiring.node_count());
      if (keeps_distances(source, damaged, wiring, healthy)) {
        ++alike;
      } else {
        count_pairs(pairs, wiring.distances_from(source));
      }
    }
    count_pairs(pairs, healthy.wiring().distances_from(first), alike);
  }
  return pairs;
}

PairCounts pairs_by_search(const ChannelTable& wiring) {
  StatusPhase phase("measuring distances");
  PairCounts pairs;
  for (NodeId source = 0; source < wiring.node_count(); ++source) {
    phase.advance(source, wiring.node_count());
    count_pairs(pairs, wiring.distances_from(source));
  }
  return pairs;
}

double mean_over_pairs(std::uint64_t total, NodeId nodes) {
  return nodes == 1 ? 0 : static_cast<double>(total) / (nodes * (nodes - 1.0));
}

}  // namespace

NetworkMeasures measure_network(const Topology& topology) {
  const ChannelTable wiring(topology);
  NetworkMeasures measures;
  for (NodeId node = 0; node < wiring.node_count(); ++node) {
    ++measures.nodes_by_degree[wiring.degree(node)];
    measures.links += wiring.degree(node);
  }
  measures.links /= 2;
  const auto geometry = topology.geometry();
  measures.pairs_by_distance =
      geometry ? pairs_by_symmetry(wiring, *geometry) : pairs_by_search(wiring);
  std::uint64_t total = 0;
  for (std::size_t distance = 0; distance <= measures.diameter(); ++distance) {
    total += distance * measures.pairs_by_distance[distance];
  }
  measures.mean_distance = mean_over_pairs(total, wiring.node_count());
  return measures;
}

RouteMeasures measure_routes(const Topology& topology) {
  if (topology.node_count() > kMaxNodesToMeasureRoutes) {
    throw InputError(fmt::format("{} has {} nodes; all routes can be checked for at most {}",
                                 topology.name(), topology.node_count(), kMaxNodesToMeasureRoutes));
  }
  const ChannelTable wiring(topology);
  ChannelDependencies dependencies(topology);
  std::vector<std::uint64_t> loads(wiring.id_count());
  RouteMeasures measures;
  std::uint64_t total = 0;
  Route route;
  StatusPhase phase("checking routes");
  for (NodeId target = 0; target < wiring.node_count(); ++target) {
    phase.advance(target, wiring.node_count());
    for (NodeId source = 0; source < wiring.node_count(); ++source) {
      route.clear();
      topology.append_route(source, target, route);
      dependencies.add(source, route);
      total += route.size();
      measures.most_hops = std::max(measures.most_hops, route.size());
      wiring.for_each_hop(source, route, [&](ChannelId channel) { ++loads[channel]; });
    }
  }
  measures.mean_hops = mean_over_pairs(total, wiring.node_count());
  measures.routes_on_busiest_channel = *std::max_element(loads.begin(), loads.end());
  measures.dependency_cycle = dependencies.cycle();
  return measures;
}

}  // namespace flitcube
