#pragma once

#include <optional>

#include "sw/topology/topology.h"

namespace flitcube {

// The narrowest cut that halves the endpoints, with each switch on whichever side suits it. Finding
// it is NP-hard, so what is known is a cut that was found and a proof that none is below a limit.
struct Bisection {
  double at_least = 0;
  double at_most = 0;

  bool is_exact() const { return at_least == at_most; }
};

inline constexpr NodeId kMaxNodesToBisect = 1024;

// In links, and in the flits a cycle that they carry each way; the two may be different cuts.
// Nothing for a network past kMaxNodesToBisect that no formula covers.
std::optional<Bisection> bisection_in_links(const Topology& topology);
std::optional<Bisection> bisection_in_flits(const Topology& topology);

}  // namespace flitcube
