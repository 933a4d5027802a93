#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "sw/topology/topology.h"

namespace flitcube {

// The routes of pairs that always take the same one.
class KnownRoutes {
 public:
  // With more, a look-up misses the processor's cache, and takes longer than finding the route.
  static constexpr NodeId kMostEndpoints = 100;

  explicit KnownRoutes(NodeId endpoints)
      : endpoints_(endpoints), by_pair_(std::size_t{endpoints} * endpoints) {}

  // Valid until the next add().
  std::optional<std::span<const Hop>> find(NodeId source, NodeId target) const {
    const Entry entry = by_pair_[source * endpoints_ + target];
    if (!entry.is_known) return std::nullopt;
    return std::span(hops_.data() + entry.first, entry.hops);
  }
  void add(NodeId source, NodeId target, const Route& route) {
    by_pair_[source * endpoints_ + target] = {static_cast<std::uint32_t>(hops_.size()),
                                              static_cast<std::uint16_t>(route.size()), true};
    hops_.insert(hops_.end(), route.begin(), route.end());
  }

 private:
  struct Entry {
    std::uint32_t first = 0;
    std::uint16_t hops = 0;
    bool is_known = false;
  };

  NodeId endpoints_;
  std::vector<Entry> by_pair_;
  Route hops_;
};

}  // namespace flitcube
