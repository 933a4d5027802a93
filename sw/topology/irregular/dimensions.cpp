#include "sw/topology/irregular/dimensions.h"

#include <boost/pending/disjoint_sets.hpp>
#include <map>

#include "sw/topology/port_between.h"

namespace flitcube {
namespace {

using ChannelSets = boost::disjoint_sets_with_storage<>;

struct TwoHops {
  ChannelId first = 0;
  ChannelId second = 0;
};

std::map<NodeId, std::vector<TwoHops>> two_hop_ways(const ChannelTable& wiring, NodeId start) {
  std::map<NodeId, std::vector<TwoHops>> ways_by_end;
  wiring.for_each_link(start, [&](ChannelId first, NodeId middle) {
    wiring.for_each_link(middle, [&](ChannelId second, NodeId end) {
      if (end > start) ways_by_end[end].push_back({first, second});
    });
  });
  return ways_by_end;
}

// Keeps the first of parallel links, and puts the others into its set.
ChannelTable without_parallels(const ChannelTable& wiring, ChannelSets& sets) {
  ChannelTable simple = wiring;
  for (NodeId node = 0; node < wiring.node_count(); ++node) {
    wiring.for_each_link(node, [&](ChannelId id, NodeId far) {
      const ChannelId first = wiring.id(node, port_between(wiring, node, far).value());
      if (far < node || id == first) return;
      sets.union_set(id, first);
      sets.union_set(wiring.opposite(id), first);
      simple.disconnect(wiring.channel(id));
    });
  }
  return simple;
}

}  // namespace

// In a product, links of two dimensions that meet span exactly one square, without a diagonal, and
// its opposite sides share a dimension (Imrich and Klavzar, "Product Graphs").
std::vector<unsigned> find_dimensions(const ChannelTable& all_links) {
  ChannelSets sets(all_links.id_count());
  const ChannelTable wiring = without_parallels(all_links, sets);
  for (NodeId node = 0; node < wiring.node_count(); ++node) {
    wiring.for_each_link(node,
                         [&](ChannelId id, NodeId) { sets.union_set(id, wiring.opposite(id)); });
    for (const auto& [end, ways] : two_hop_ways(wiring, node)) {
      if (ways.size() == 2 && !port_between(wiring, node, end) &&
          !port_between(wiring, wiring.far_node(ways[0].first), wiring.far_node(ways[1].first))) {
        sets.union_set(ways[0].first, ways[1].second);
        sets.union_set(ways[1].first, ways[0].second);
      } else {
        for (const TwoHops way : ways) sets.union_set(way.first, way.second);
      }
    }
  }
  std::map<ChannelId, unsigned> numbers;
  std::vector<unsigned> dimensions(wiring.id_count());
  for (ChannelId id = 0; id < wiring.id_count(); ++id) {
    if (all_links.works(id))
      dimensions[id] = numbers.emplace(sets.find_set(id), numbers.size()).first->second;
  }
  return dimensions;
}

}  // namespace flitcube
