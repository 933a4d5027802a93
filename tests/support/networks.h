#pragma once

#include <algorithm>
#include <memory>
#include <string_view>
#include <vector>

#include "sw/base/random.h"
#include "sw/topology/make_topology.h"
#include "sw/topology/switched_graph.h"

namespace flitcube {

inline std::vector<Edge> links_of(const Topology& topology) {
  std::vector<Edge> links;
  for (NodeId node = 0; node < topology.node_count(); ++node) {
    for (unsigned port = 0; port < topology.port_count(); ++port) {
      const auto far = topology.reverse({node, static_cast<Port>(port)});
      if (far && node < far->node) links.emplace_back(node, far->node);
    }
  }
  return links;
}

inline LinkTraits traits_between(const Topology& topology, NodeId from, NodeId to) {
  return topology.link_traits({from, topology.route_through({from, to})[0].port});
}

inline std::unique_ptr<Topology> with_random_failures(std::string_view name, std::size_t count,
                                                      Random& random) {
  auto topology = make_topology(name);
  std::vector<Edge> links = links_of(*topology);
  random.shuffle(links);
  links.resize(count);
  return without_links(std::move(topology), links);
}

// Up to 13 nodes: endpoints that are plugged in or have routers of their own, and switches.
inline std::unique_ptr<Topology> random_switched_graph(Random& random) {
  const NodeId switches = 1 + random.below(5);
  NodeRoles roles{static_cast<NodeId>(2 + random.below(7))};
  std::vector<Edge> links;
  std::vector<NodeId> routers;
  const auto add_router = [&](NodeId node) {
    for (auto more = 1 + random.below(3); more > 0 && !routers.empty(); --more) {
      const Edge link{node, routers[random.below(routers.size())]};
      if (std::ranges::count(links, link) == 0) links.push_back(link);
    }
    routers.push_back(node);
  };
  for (NodeId index = 0; index < switches; ++index) add_router(roles.endpoints + index);
  for (NodeId node = 0; node < roles.endpoints; ++node) {
    if (random.chance(0.3)) {
      add_router(node);
    } else {
      links.emplace_back(node, roles.endpoints + random.below(switches));
      roles.plugged.push_back(node);
    }
  }
  return make_switched_graph("switched", links, roles);
}

}  // namespace flitcube
