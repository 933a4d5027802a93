#pragma once

#include <vector>

#include "sw/topology/healthy_distances.h"

namespace flitcube {

struct Connection {
  NodeId from = 0;
  NodeId to = 0;
  // Where the search starts from, if not empty.
  Route route;
  unsigned round = 0;
};

// Finds channel-disjoint routes on a hypercube or BH, failed links or not.
class CongestionPlanner {
 public:
  explicit CongestionPlanner(const Topology& topology);
  // `wiring` has some of the links of `geometry`.
  CongestionPlanner(ChannelTable wiring, const Geometry& geometry);

  // Gives each connection a route and one of `rounds`, so that no two in a round share a channel.
  // If it finds no such routes, it returns false and leaves its last attempt.
  bool separate(std::vector<Connection>& connections, unsigned rounds = 1) const;

  // For connections that share no channel within a round: replaces each route that crosses a failed
  // link, if there is another that is in no one's way.
  void mend(std::vector<Connection>& connections, unsigned rounds) const;

  const ChannelTable& wiring() const { return wiring_; }
  const HealthyDistances& distances() const { return distances_; }

 private:
  ChannelTable wiring_;
  HealthyDistances distances_;
};

}  // namespace flitcube
