#pragma once

#include <cstdint>
#include <vector>

#include "sw/planner/distances.h"

namespace flitcube {

struct Connection {
  NodeId from = 0;
  NodeId to = 0;
  // Where the search starts from, if not empty.
  Route route;
  unsigned round = 0;
};

// Finds channel-disjoint routes, by a Negotiation over the channels of each round.
class CongestionPlanner {
 public:
  // `wiring` has some of the links that `distances` knows, which must outlive the planner.
  CongestionPlanner(ChannelTable wiring, const Distances& distances,
                    std::size_t max_hops = ~std::size_t{0});

  // Gives each connection a shortest route, and the first round in which that is free. Returns the
  // number of rounds. The distances must be exact.
  unsigned fit_in_turn(std::vector<Connection>& connections) const;

  // Gives each connection a route and one of `rounds`, so that no two in a round share a channel.
  // If it finds no such routes, it returns false and leaves its last attempt.
  bool separate(std::vector<Connection>& connections, unsigned rounds = 1) const;

  // For connections that share no channel within a round: replaces each route that crosses a failed
  // link, if there is another that is in no one's way. The distances must be the healthy ones.
  void mend(std::vector<Connection>& connections, unsigned rounds) const;

  const ChannelTable& wiring() const { return wiring_; }
  const Distances& distances() const { return distances_; }

 private:
  ChannelTable wiring_;
  const Distances& distances_;
  std::size_t max_hops_;
  // By channel, and small for the cache's sake. A port without a link leads back to its own node.
  std::vector<std::uint16_t> neighbours_;
  std::vector<std::uint8_t> degrees_;
};

}  // namespace flitcube
