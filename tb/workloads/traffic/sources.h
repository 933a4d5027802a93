#pragma once

#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "tb/workloads/traffic/traffic_spec.h"

namespace flitcube {

// A pattern, laid on the places of a spec.
class Sources {
 public:
  // `spec` must outlive this.
  Sources(const Topology& topology, const TrafficSpec& spec);

  NodeId ranks() const { return ranks_; }
  // Of those, the ones that send.
  NodeId count() const { return count_; }
  NodeId target_count() const { return spec_.targets.empty() ? ranks_ : spec_.targets.size(); }

  // Arrivals are drawn for so many slots, each at `peak` times the mean rate.
  NodeId slots() const { return weighted_.empty() ? ranks_ : count_; }
  double peak() const { return peak_; }
  NodeId rank_in(NodeId slot) const { return weighted_.empty() ? slot : weighted_[slot].first; }
  // Thins those arrivals out to each source's own rate.
  bool keeps(NodeId slot, Random& random) const {
    return weighted_.empty() || random.chance(weighted_[slot].second / peak_);
  }

  // `nodes` are the sources by rank, or empty for all endpoints.
  static NodeId node_of(NodeId rank, const std::vector<NodeId>& nodes) {
    return nodes.empty() ? rank : nodes[rank];
  }
  NodeId draw_target(NodeId rank, const std::vector<NodeId>& nodes, Random& random) const {
    const std::vector<NodeId>& targets = spec_.targets;
    if (targets.empty()) return node_of(spec_.pattern.draw(rank, random), nodes);
    return targets[spec_.pattern.draw(rank % targets.size(), random)];
  }
  // The source and target of a typical packet.
  std::pair<NodeId, NodeId> sample(Random& random) const;

  // Of each source's packets, those that go to any endpoint alike. The rest are listed, as shares
  // of a mean source's packets.
  double share_to_all() const { return is_everywhere() ? spec_.pattern.uniform_share : 0; }
  std::size_t listed_pairs() const;
  void for_each_share(const std::function<void(NodeId, NodeId, double)>& visit) const;

 private:
  bool is_everywhere() const { return spec_.on.empty() && spec_.targets.empty(); }

  const TrafficSpec& spec_;
  NodeId ranks_;
  NodeId count_;
  // If the pattern has weights: each rank that sends, with its rate over the mean.
  std::vector<std::pair<NodeId, double>> weighted_;
  double mean_weight_ = 0;
  double peak_ = 1;
};

}  // namespace flitcube
