#include "tb/workloads/traffic/sources.h"

#include <algorithm>
#include <map>

namespace flitcube {

Sources::Sources(const Topology& topology, const TrafficSpec& spec)
    : spec_(spec),
      ranks_(spec.on.empty() ? topology.endpoint_count() : spec.on.size()),
      count_(ranks_ - std::ranges::count(spec.absent, true)) {
  if (spec.pattern.weights.empty()) return;
  std::map<NodeId, double> by_source;
  for (const FlowWeight& flow : spec.pattern.weights) by_source[flow.source] += flow.weight;
  count_ = by_source.size();
  for (const auto& [rank, weight] : by_source) mean_weight_ += weight / count_;
  for (const auto& [rank, weight] : by_source) {
    peak_ = std::max(peak_, weighted_.emplace_back(rank, weight / mean_weight_).second);
  }
}

std::pair<NodeId, NodeId> Sources::sample(Random& random) const {
  for (;;) {
    const auto slot = static_cast<NodeId>(random.below(slots()));
    if (!keeps(slot, random)) continue;
    return {node_of(rank_in(slot), spec_.on), draw_target(rank_in(slot), spec_.on, random)};
  }
}

std::size_t Sources::listed_pairs() const {
  const bool lists_all = !is_everywhere() && spec_.pattern.uniform_share > 0;
  return lists_all ? std::size_t{ranks_} * target_count() : ranks_;
}

void Sources::for_each_share(const std::function<void(NodeId, NodeId, double)>& visit) const {
  const Pattern& pattern = spec_.pattern;
  const auto visit_ranks = [&](NodeId source, NodeId target, double share) {
    visit(node_of(source, spec_.on),
          node_of(target, spec_.targets.empty() ? spec_.on : spec_.targets), share);
  };
  for (const FlowWeight& flow : pattern.weights) {
    visit_ranks(flow.source, flow.target, flow.weight / mean_weight_);
  }
  for (NodeId rank = 0; rank < ranks_ && pattern.weights.empty(); ++rank) {
    for (NodeId target = 0; share_to_all() < pattern.uniform_share && target < target_count();
         ++target) {
      visit_ranks(rank, target, pattern.uniform_share / target_count());
    }
    if (pattern.uniform_share == 1) continue;
    const std::vector<NodeId> targets = pattern.other_targets(rank % target_count());
    const double share = (1 - pattern.uniform_share) / static_cast<double>(targets.size());
    for (const NodeId target : targets) visit_ranks(rank, target, share);
  }
}

}  // namespace flitcube
