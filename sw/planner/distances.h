#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "sw/topology/make_topology.h"
#include "sw/topology/measures/healthy_distances.h"

namespace flitcube {

// How far each node is from the targets of a move, at least. It guides the planner's searches.
class Distances {
 public:
  // From symmetry, whatever the size, as if no link had failed.
  explicit Distances(const Geometry& geometry)
      : healthy_(geometry), longest_(geometry.address_bits()) {}
  // From `measure(target)` for each of `pairs`. Throws InputError if the table would be too large,
  // or if a pair is too far apart for the firmware.
  Distances(const std::vector<Edge>& pairs, NodeId nodes,
            const std::function<std::vector<unsigned>(NodeId)>& measure);

  unsigned between(NodeId node, NodeId target) const {
    return healthy_ ? healthy_->between(node, target) : by_target_[target][node];
  }
  // About the most between a pair.
  unsigned longest() const { return longest_; }
  // Nothing if the distances were measured, and so are exact.
  const std::optional<HealthyDistances>& healthy() const { return healthy_; }

 private:
  std::optional<HealthyDistances> healthy_;
  std::vector<std::vector<std::uint16_t>> by_target_;
  unsigned longest_ = 0;
};

}  // namespace flitcube
