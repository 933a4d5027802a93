#pragma once

#include <cstdint>
#include <vector>

#include "sw/topology/channel_table.h"

namespace flitcube {

// Counts the routes on each channel. Those from neighbours to one target mostly end alike, so it
// compares each route with the one before, and walks it only until the two have joined for good.
class RouteTally {
 public:
  // `wiring` must outlive this.
  explicit RouteTally(const ChannelTable& wiring) : wiring_(wiring), loads_(wiring.id_count()) {}

  // The route must follow working links. Returns the number of its hops before that common end.
  std::size_t add(NodeId source, const Route& route);
  // By channel.
  std::vector<std::uint64_t> loads() const;

 private:
  // A channel that all routes have taken, from the one of that number on.
  struct Streak {
    ChannelId channel = 0;
    std::uint64_t since = 0;
  };

  const ChannelTable& wiring_;
  // Of the streaks that have ended.
  std::vector<std::uint64_t> loads_;
  std::uint64_t routes_ = 0;
  Route last_;
  // One for each hop of the last route, from its end backwards. Any further ones are spare.
  std::vector<Streak> streaks_;
};

}  // namespace flitcube
