#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "sw/base/context.h"
#include "sw/topology/topology.h"

namespace flitcube {

// Of the routers and the links between them. Means are over ordered pairs of distinct endpoints.
struct NetworkMeasures {
  std::uint64_t links = 0;
  std::map<unsigned, NodeId> nodes_by_degree;
  // Ordered pairs of endpoints, from distance 0 to the diameter.
  std::vector<std::uint64_t> pairs_by_distance;
  double mean_distance = 0;

  std::size_t diameter() const { return pairs_by_distance.size() - 1; }
};

// Of the topology's own routes between all ordered pairs of endpoints.
struct RouteMeasures {
  double mean_hops = 0;
  std::size_t most_hops = 0;
  std::uint64_t routes_on_busiest_channel = 0;
  std::optional<std::vector<Channel>> dependency_cycle;
};

// The wires that carry data between routers, in both directions.
struct WireMeasures {
  std::uint64_t bits = 0;
  // Over the links whose length is known.
  std::uint64_t links_with_length = 0;
  double length_mm = 0;
  double bit_mm = 0;
};

inline constexpr NodeId kMaxNodesToMeasureRoutes = 4096;

NetworkMeasures measure_network(const Topology& topology, const Context& context = kNoContext);
// A link that takes several cycles over a flit is that many times narrower.
WireMeasures measure_wires(const Topology& topology, unsigned flit_bits);
// These throw InputError past kMaxNodesToMeasureRoutes.
void require_measurable_routes(const Topology& topology);
RouteMeasures measure_routes(const Topology& topology, const Context& context = kNoContext);

}  // namespace flitcube
