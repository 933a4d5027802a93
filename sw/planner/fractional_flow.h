#pragma once

#include <vector>

#include "sw/planner/toll_search.h"
#include "sw/topology/make_topology.h"

namespace flitcube {

// How pairs of nodes would best share the channels if they could take turns without end. A send
// holds every channel of its path while it runs at the rate of the slowest.
struct FractionalFlow {
  // No such turns give every pair more flits a cycle.
  double bound = 0;
  // Of the paths that were taken.
  double mean_rate = 0;
  // What each channel is worth. They add up to 1.
  std::vector<double> tolls;
  // For each pair, the different paths that it took; none if the search is past its limit of time.
  std::vector<std::vector<RatedPath>> paths;
};

// `bound` is one that is known already. More passes give a tighter one, and more paths.
FractionalFlow fractional_flow(const ChannelTable& wiring, const ChannelRates& rates,
                               const std::vector<Edge>& pairs, double bound, unsigned most_passes);

}  // namespace flitcube
