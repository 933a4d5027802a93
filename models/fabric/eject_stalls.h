#pragma once

#include <cstdint>

#include "models/config/config.h"
#include "sw/base/random.h"

namespace flitcube {

// The cycles in which a node takes no flit from one of its channels. Each follows from the seed
// alone, so every engine sees the same ones.
class EjectStalls {
 public:
  EjectStalls(const Config& config, unsigned links, double chance)
      : seed_(config.seed),
        chance_(chance),
        links_(links),
        locals_(config.router.local_channels(links)),
        vcs_(config.router.all_vcs()) {}

  bool are_possible() const { return chance_ > 0; }

  // `channel` is a local channel, or after those the loop.
  bool holds(NodeId node, unsigned channel, Cycle cycle) const {
    const unsigned per_node = links_ + 2 * locals_ + 1;
    const unsigned place = channel < locals_ ? links_ + channel : per_node - 1;
    return Random(seed_ ^ scramble(cycle), (node * per_node + place) * vcs_).chance(chance_);
  }

 private:
  std::uint64_t seed_;
  double chance_;
  unsigned links_;
  unsigned locals_;
  unsigned vcs_;
};

}  // namespace flitcube
