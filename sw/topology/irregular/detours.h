#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "sw/base/context.h"
#include "sw/topology/channel_table.h"

namespace flitcube {

// New routes for just those pairs of nodes whose own route crosses a failed link.
class Detours {
 public:
  void add(NodeId source, NodeId target, const Route& route) {
    spans_[key(source, target)] = {static_cast<std::uint32_t>(hops_.size()),
                                   static_cast<std::uint32_t>(hops_.size() + route.size())};
    hops_.insert(hops_.end(), route.begin(), route.end());
  }

  // False if the pair has no detour.
  bool append_route(NodeId source, NodeId target, Route& route) const {
    const auto found = spans_.find(key(source, target));
    if (found == spans_.end()) return false;
    route.insert(route.end(), hops_.begin() + found->second.begin,
                 hops_.begin() + found->second.end);
    return true;
  }

 private:
  struct Span {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
  };

  static std::uint32_t key(NodeId source, NodeId target) {
    return source << kMaxDimensions | target;
  }

  std::unordered_map<std::uint32_t, Span> spans_;
  std::vector<Hop> hops_;
};

// The most that find_detours() should be given: each takes time and memory.
inline constexpr std::uint64_t kMaxCrossings = 4'000'000;

// How often the routes of `healthy` cross a link that `wiring` lacks.
std::uint64_t crossings_of_failed_links(const Topology& healthy, const ChannelTable& wiring);

// Detours that cannot deadlock with each other or with the other routes of `healthy`, a hypercube
// or BH, of which `wiring` is left. Nothing if the failures are too close together.
std::optional<Detours> find_detours(const Topology& healthy, const ChannelTable& wiring,
                                    const Context& context = kNoContext);

}  // namespace flitcube
