#include "sw/routing/drawn/channel_stages.h"

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <set>
#include <utility>

#include "sw/topology/irregular/dimensions.h"

namespace flitcube {
namespace {

// Layer by layer, a climb and a descent.
ChannelStages in_layers(const ChannelTable& wiring, const std::vector<unsigned>& layers,
                        NodeId root, unsigned classes) {
  const std::vector<unsigned> distances = wiring.distances_from(root);
  const auto depth = [&](NodeId node) { return std::pair(distances[node], node); };
  ChannelStages stages{2 * (std::ranges::max(layers) + 1), classes};
  stages.of.resize(wiring.id_count());
  for (NodeId node = 0; node < wiring.node_count(); ++node) {
    wiring.for_each_link(node, [&](ChannelId id, NodeId far) {
      stages.of[id] = 2 * layers[id] + (depth(far) > depth(node) ? 1 : 0);
    });
  }
  return stages;
}

// Rising.
std::vector<std::vector<NodeId>> neighbours_in(const ChannelTable& wiring) {
  std::vector<std::vector<NodeId>> neighbours(wiring.node_count());
  for (NodeId node = 0; node < wiring.node_count(); ++node) {
    std::set<NodeId> own;
    wiring.for_each_link(node, [&](ChannelId, NodeId far) { own.insert(far); });
    neighbours[node].assign(own.begin(), own.end());
  }
  return neighbours;
}

// Splits the linked nodes into cliques, each named by its first node. A clique grows by the next
// node in number, or else by the one that leaves it most room to grow.
std::vector<NodeId> cliques_of(const ChannelTable& wiring, bool by_number) {
  const auto neighbours = neighbours_in(wiring);
  std::vector<NodeId> cliques(wiring.node_count(), ChannelTable::kNoNode);
  for (NodeId first = 0; first < wiring.node_count(); ++first) {
    if (cliques[first] != ChannelTable::kNoNode || neighbours[first].empty()) continue;
    cliques[first] = first;
    std::vector<NodeId> open = neighbours[first];
    std::erase_if(open, [&](NodeId node) { return cliques[node] != ChannelTable::kNoNode; });
    const auto left_by = [&](NodeId node) {
      std::vector<NodeId> left;
      std::ranges::set_intersection(open, neighbours[node], std::back_inserter(left));
      return left;
    };
    const auto room = [&](NodeId node) { return by_number ? 0 : left_by(node).size(); };
    while (!open.empty()) {
      const NodeId next = *std::ranges::max_element(open, {}, room);
      cliques[next] = first;
      open = left_by(next);
    }
  }
  return cliques;
}

bool is_dragonfly(const ChannelTable& wiring, const std::vector<NodeId>& groups) {
  std::set<std::pair<NodeId, NodeId>> joined;
  std::size_t count = 0;
  for (NodeId node = 0; node < wiring.node_count(); ++node) {
    if (groups[node] == node) ++count;
    wiring.for_each_link(node, [&](ChannelId, NodeId far) {
      if (groups[node] != groups[far]) joined.emplace(groups[node], groups[far]);
    });
  }
  return count > 1 && joined.size() == count * (count - 1);
}

}  // namespace

ChannelStages up_then_down(const ChannelTable& wiring, NodeId root, unsigned classes) {
  return in_layers(wiring, std::vector<unsigned>(wiring.id_count()), root, classes);
}

std::vector<ChannelStages> stages_by_shape(const ChannelTable& wiring, NodeId root) {
  std::vector<ChannelStages> all;
  const std::vector<unsigned> dimensions = find_dimensions(wiring);
  const unsigned last = std::ranges::max(dimensions);
  if (last > 0 && last < kMaxDimensions) all.push_back(in_layers(wiring, dimensions, root, 2));
  for (const bool by_number : {true, false}) {
    std::vector<NodeId> groups = cliques_of(wiring, by_number);
    if (!is_dragonfly(wiring, groups)) continue;
    std::vector<unsigned> layers(wiring.id_count());
    for (NodeId node = 0; node < wiring.node_count(); ++node) {
      wiring.for_each_link(node, [&](ChannelId id, NodeId far) {
        layers[id] = groups[node] == groups[far] ? 1 : 0;
      });
    }
    all.push_back(in_layers(wiring, layers, root, 2));
    all.back().groups = std::move(groups);
  }
  return all;
}

}  // namespace flitcube
