// Breadth-first searches side by side, one in each bit of a word.
#include "sw/topology/measures/pair_distances.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

namespace flitcube {
namespace {

using Searches = std::uint64_t;

void add_pairs_from(const ChannelTable& wiring, std::span<const NodeId> sources,
                    std::span<const NodeId> targets_at, PairCounts& pairs) {
  std::vector<Searches> seen(wiring.node_count());
  // The searches that reach a node at the next distance, and the nodes that have any.
  std::vector<Searches> arriving(wiring.node_count());
  std::vector<NodeId> reached(wiring.node_count() + 1);
  std::size_t reached_count = 0;
  const auto reach = [&](NodeId node, Searches searches) {
    const Searches fresh = searches & ~seen[node];
    // No branch could predict whether the node is listed.
    reached[reached_count] = node;
    reached_count += static_cast<unsigned>(fresh != 0) & static_cast<unsigned>(arriving[node] == 0);
    arriving[node] |= fresh;
    seen[node] |= fresh;
  };
  for (std::size_t bit = 0; bit < sources.size(); ++bit) reach(sources[bit], Searches{1} << bit);
  std::vector<std::pair<NodeId, Searches>> front;
  for (std::size_t distance = 0; reached_count != 0; ++distance) {
    front.resize(std::exchange(reached_count, 0));
    std::uint64_t found = 0;
    for (std::size_t at = 0; at < front.size(); ++at) {
      const NodeId node = reached[at];
      found += std::uint64_t{targets_at[node]} * std::popcount(arriving[node]);
      front[at] = {node, std::exchange(arriving[node], 0)};
    }
    if (found != 0) {
      pairs.resize(std::max(pairs.size(), distance + 1));
      pairs[distance] += found;
    }
    for (const auto& step : front) {
      wiring.for_each_link(step.first, [&](ChannelId, NodeId far) { reach(far, step.second); });
    }
  }
}

}  // namespace

PairCounts count_pairs_by_distance(const ChannelTable& wiring, std::span<const NodeId> sources,
                                   std::span<const NodeId> targets_at, WorkPhase& phase) {
  constexpr std::size_t kAtOnce = std::numeric_limits<Searches>::digits;
  PairCounts pairs;
  for (std::size_t first = 0; first < sources.size(); first += kAtOnce) {
    phase.advance(first, sources.size());
    add_pairs_from(wiring, sources.subspan(first, std::min(kAtOnce, sources.size() - first)),
                   targets_at, pairs);
  }
  return pairs;
}

}  // namespace flitcube
