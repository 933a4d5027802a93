#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <numeric>
#include <vector>

#include "sw/base/random.h"
#include "sw/topology/make_topology.h"

namespace flitcube {

// A graph whose nodes from `endpoints` on are switches; a test may give it links of its choice.
class TestGraph final : public Topology {
 public:
  explicit TestGraph(const std::vector<Edge>& links, NodeId endpoints = 0)
      : graph_(make_graph("the graph", links)),
        endpoints_(endpoints != 0 ? endpoints : graph_->node_count()) {}

  std::string name() const override { return graph_->name(); }
  NodeId node_count() const override { return graph_->node_count(); }
  NodeId endpoint_count() const override { return endpoints_; }
  unsigned port_count() const override { return graph_->port_count(); }
  std::optional<Channel> reverse(Channel channel) const override {
    return graph_->reverse(channel);
  }
  void append_route(NodeId source, NodeId target, Route& route) const override {
    const Route hops = nodes_between ? route_through(nodes_between(source, target))
                                     : graph_->route(source, target);
    route.insert(route.end(), hops.begin(), hops.end());
  }
  bool has_unequal_links() const override { return traits != nullptr; }
  LinkTraits link_traits(Channel channel) const override {
    if (!traits) return {};
    return traits(std::minmax(channel.node, reverse(channel).value().node));
  }

  // Takes the place of the graph's own routes.
  std::function<std::vector<NodeId>(NodeId, NodeId)> nodes_between;
  std::function<LinkTraits(Edge)> traits;

 private:
  std::unique_ptr<Topology> graph_;
  NodeId endpoints_;
};

inline std::vector<Edge> ring_links(NodeId nodes) {
  std::vector<Edge> links;
  for (NodeId node = 0; node < nodes; ++node) links.emplace_back(node, (node + 1) % nodes);
  return links;
}

// Its nodes are numbered at random.
inline std::vector<Edge> shuffled_torus_links(NodeId side, Random& random) {
  std::vector<NodeId> names(side * side);
  std::iota(names.begin(), names.end(), 0);
  random.shuffle(names);
  std::vector<Edge> links;
  for (NodeId node = 0; node < names.size(); ++node) {
    links.emplace_back(names[node], names[node / side * side + (node + 1) % side]);
    links.emplace_back(names[node], names[(node + side) % names.size()]);
  }
  return links;
}

// Three levels of switches with 2 * `half` ports, under which lie 2 * half^3 endpoints.
inline std::vector<Edge> fat_tree_links(NodeId half) {
  const NodeId leaves = 2 * half * half;
  const NodeId first_leaf = leaves * half;
  std::vector<Edge> links;
  for (NodeId leaf = 0; leaf < leaves; ++leaf) {
    for (NodeId way = 0; way < half; ++way) {
      links.emplace_back(leaf * half + way, first_leaf + leaf);
      links.emplace_back(first_leaf + leaf, first_leaf + leaves + leaf / half * half + way);
      links.emplace_back(first_leaf + leaves + leaf,
                         first_leaf + 2 * leaves + leaf % half * half + way);
    }
  }
  return links;
}

// Cliques of `size` routers, each router with `reach` links to other cliques, and one link between
// any two cliques.
inline std::vector<Edge> dragonfly_links(NodeId size, NodeId reach) {
  const NodeId groups = size * reach + 1;
  std::vector<Edge> links;
  for (NodeId group = 0; group < groups; ++group) {
    for (NodeId one = 0; one < size; ++one) {
      for (NodeId other = 0; other < one; ++other) {
        links.emplace_back(group * size + one, group * size + other);
      }
    }
    for (NodeId other = 0; other < group; ++other) {
      links.emplace_back(group * size + other / reach, other * size + (group - 1) / reach);
    }
  }
  return links;
}

// A random tree, and as many random links again as make `count`. Some may be parallel.
inline std::vector<Edge> random_graph_links(NodeId nodes, std::size_t count, Random& random) {
  std::vector<Edge> links;
  for (NodeId node = 1; node < nodes; ++node) links.emplace_back(random.below(node), node);
  while (links.size() < count) {
    const auto one = static_cast<NodeId>(random.below(nodes));
    links.emplace_back(one, (one + 1 + random.below(nodes - 1)) % nodes);
  }
  return links;
}

}  // namespace flitcube
