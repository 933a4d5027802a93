#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <unordered_map>
#include <vector>

#include "sw/base/types.h"

namespace flitcube {

// A workload with data in the memories of a job's nodes.
class Occupant {
 public:
  using Bytes = std::span<const std::uint8_t>;

  // Calls `when_still` once none of its messages is under way, which may be at once.
  virtual void stop(std::function<void()> when_still) = 0;
  virtual Bytes data_of(NodeId rank) const = 0;
  // The job is in its new place, where each rank finds its image.
  virtual void resume(const std::vector<Bytes>& images) = 0;

 protected:
  ~Occupant() = default;
};

// Where a job is while an experiment runs, and has been.
class Site {
 public:
  explicit Site(std::vector<NodeId> nodes) { stay(std::move(nodes), 0); }

  // By rank.
  const std::vector<NodeId>& nodes() const { return stays_.back().nodes; }
  NodeId rank_at(NodeId node, Cycle cycle) const {
    auto stay = stays_.rbegin();
    while (stay->since > cycle) ++stay;
    return stay->ranks.at(node);
  }
  bool stands_still(Cycle now) const { return now >= still_from_ || now < stays_.back().since; }

  void stop_from(Cycle cycle) { still_from_ = std::min(still_from_, cycle); }
  // It sends from there after this cycle.
  void resume(std::vector<NodeId> nodes, Cycle now) {
    stay(std::move(nodes), now + 1);
    still_from_ = kNever;
    for (const auto& wake : on_resuming) wake(now + 1);
  }

  Occupant* occupant = nullptr;
  std::vector<std::function<void(Cycle)>> on_resuming;

 private:
  struct Stay {
    Cycle since = 0;
    std::vector<NodeId> nodes;
    std::unordered_map<NodeId, NodeId> ranks;
  };

  void stay(std::vector<NodeId> nodes, Cycle since) {
    Stay& stay = stays_.emplace_back(Stay{since, std::move(nodes)});
    for (NodeId rank = 0; rank < stay.nodes.size(); ++rank) stay.ranks[stay.nodes[rank]] = rank;
  }

  std::vector<Stay> stays_;
  Cycle still_from_ = kNever;
};

}  // namespace flitcube
