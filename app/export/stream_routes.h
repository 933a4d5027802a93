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
