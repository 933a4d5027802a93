#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "models/config/config.h"
#include "models/fast/arbiters.h"
#include "models/fast/batch.h"
#include "models/fast/lanes.h"

namespace flitcube {

inline constexpr std::uint32_t kNoTurn = ~std::uint32_t{0};

// A round robin grants the lowest.
template <typename Number>
Number turn_after(Number last, unsigned number) {
  return static_cast<Number>(number - last - 1);
}

// The arbiters of one channel of a router, as an output and as an input.
struct RouterPort {
  // Of this tick.
  std::uint32_t best_offer = kNoTurn;
  std::uint32_t best_acceptance = kNoTurn;
  std::uint16_t last_winner = 0xffff;
  // A bit for each virtual channel that a packet holds, if there are several.
  std::uint16_t held = 0;
  std::uint8_t last_output = 0xff;
  std::uint8_t last_vc = 0xff;
};

// A packet's way through a router, from its buffer to the next.
struct Passage {
  Lane* input;
  // Null while a head speculates.
  Lane* output;
  RouterPort* outlet;
  RouterPort* inlet;
  LaneId id;
  // Of this tick: its rank at the last arbiter that it has asked.
  std::uint32_t turn;
  // From when its next flit is there and has a credit, if that is known.
  Tick due;
  // Among the requesters of the outlet.
  std::uint16_t number;
  Port port;
  std::uint8_t vc;
};

// A head that asks for virtual channels of one output.
struct VcClaim {
  Lane* input;
  RouterPort* outlet;
  LaneId id;
  std::uint16_t wanted;
  bool speculates = false;
  std::uint16_t offered = 0;
  LaneId won = kNoLane;
  std::uint32_t rival = kNoTurn;
};

// What decides among flits where virtual channels share a link, or an allocator stands between
// them and it. In place of a matrix of requests, each arbiter keeps the best rank that it has seen.
class Allocators {
 public:
  Allocators(const RouterConfig& config, unsigned channels_per_node, Lanes& lanes,
             Arbiters& arbiters);

  RouterPort& outlet_of(const Lane& input) { return ports_[input.node * per_node_ + input.port]; }
  Passage passage(LaneId id, Lane& input, Lane* output) {
    RouterPort* const ports = &ports_[std::size_t{input.node} * per_node_];
    const std::uint16_t number =
        shares_inlets_ ? std::uint16_t{input.input} : arbiters_.requester(input);
    return {&input,     output,  ports + input.port, ports + input.input,
            id,         kNoTurn, kUnknownTick,       number,
            input.port, input.vc};
  }

  // Fills in who has won.
  void allocate_vcs(Batch<VcClaim>& claims);

  // For the crossbar: all ask, then all that asked are weighed, and then their winners are picked.
  static void ask(Passage& passage) {
    RouterPort& outlet = *passage.outlet;
    passage.turn = turn_after(outlet.last_winner, passage.number);
    outlet.best_offer = std::min(outlet.best_offer, passage.turn);
  }
  void weigh(const Batch<Passage*>& asking);
  // Leaves only those in the list, and adds `loss` to the blocked ticks of the others.
  void pick_winners(Batch<Passage*>& asking, unsigned loss);

 private:
  // A lane is an output of one router and a buffer of the next.
  struct VcTurns {
    std::uint16_t last_offered = 0xffff;
    std::uint16_t last_accepted = 0xffff;
  };

  std::uint16_t buffer_number(const Lane& input) const {
    return input.input * lanes_.vcs() + input.vc;
  }
  LaneId first_lane(const RouterPort* outlet) const {
    return (outlet - ports_.data()) * lanes_.vcs();
  }
  void offer_among_rivals(Batch<VcClaim>& claims, std::uint32_t latest);
  std::uint64_t age_of(const Passage& passage) const {
    return arbiters_.rank(first_lane(passage.outlet), 0, *passage.input);
  }
  bool wins_by_age(const Passage& passage);

  Lanes& lanes_;
  Arbiters& arbiters_;
  unsigned per_node_;
  bool shares_inlets_;
  bool goes_by_age_;
  // All ones under `fixed`, which is a round robin that never moves on.
  std::uint16_t frozen_;
  std::vector<RouterPort> ports_;
  std::vector<VcTurns> vc_turns_;
  std::vector<std::uint64_t> oldest_;
};

}  // namespace flitcube
