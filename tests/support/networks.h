#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "sw/base/random.h"
#include "sw/topology/make_topology.h"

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

inline std::unique_ptr<Topology> with_random_failures(std::string_view name, std::size_t count,
                                                      Random& random) {
  auto topology = make_topology(name);
  std::vector<Edge> links = links_of(*topology);
  random.shuffle(links);
  links.resize(count);
  return without_links(std::move(topology), links);
}

}  // namespace flitcube
