#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "models/config/config.h"
#include "sw/topology/topology.h"

namespace flitcube {

// As the highest bits of TDEST give it.
enum class StreamKind : std::uint8_t {
  kPlain,
  // To every endpoint on the plain route.
  kMulticast,
  // In any order.
  kAdaptive,
};

// The routes of an exported fabric's stream ports. No mix of them can deadlock.
//
// A stream, which has one sender, TDEST and TID, keeps its order by having one way. It has one
// route, its TID chooses its first virtual channel, and under `router.vc_choice = kept` the channel
// of each hop decides the next. Adaptive packets overtake each other, which AXI4-Stream forbids
// within a stream, so only those adapt that ask for it.
class StreamRoutes {
 public:
  // Throws InputError if it `adapts` where that is not safe. `topology` must outlive it.
  StreamRoutes(const Topology& topology, const RouterConfig& router, bool adapts);

  const std::vector<StreamKind>& kinds() const { return kinds_; }
  bool has(StreamKind kind) const { return std::ranges::count(kinds_, kind) != 0; }
  Route route(StreamKind kind, NodeId source, NodeId target) const;

 private:
  bool are_copies_safe(const RouterConfig& router) const;

  const Topology& topology_;
  bool adapts_;
  std::vector<StreamKind> kinds_{StreamKind::kPlain};
};

}  // namespace flitcube
