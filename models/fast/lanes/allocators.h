#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "models/config/config.h"
#include "models/fast/batch.h"
#include "models/fast/lanes/arbiters.h"
#include "models/fast/lanes/lanes.h"

namespace flitcube {

inline constexpr std::uint32_t kNoTurn = ~std::uint32_t{0};

// A round robin grants the lowest.
inline std::uint16_t turn_after(std::uint16_t last, unsigned number) {
  return static_cast<std::uint16_t>(number - last - 1);
}

// The arbiter of one output, or of one input that virtual channels share.
struct RouterPort {
  // Of this tick.
  std::uint32_t best = kNoTurn;
  std::uint16_t last_winner = 0xffff;
  // Of an output: a bit for each virtual channel that a packet holds, if there are several.
  std::uint16_t held = 0;
};

// What a buffer shows the arbiters when it asks for the crossbar.
struct Bid {
  // An inlet chooses among outputs, then prefers what does not speculate, then chooses among its
  // virtual channels. With a spare bit against borrows, one subtraction gives all three turns.
  static constexpr unsigned kVcBits = kMaxVcs - 1;
  static constexpr unsigned kSpareBit = kMaxVcs;
  static constexpr unsigned kSpeculates = 2 * kMaxVcs;
  static constexpr unsigned kPortShift = 8;

  LaneId id = kNoLane;
  // Numbered like channels, but that an input may have several inlets.
  std::uint32_t outlet = 0;
  std::uint32_t inlet = 0;
  // Of this tick: its rank at the last arbiter that it has asked.
  std::uint32_t turn = kNoTurn;
  // Among the requesters of the outlet, and of the inlet.
  std::uint16_t number = 0;
  std::uint16_t place = 0;
};

// A head that asks for virtual channels of one output.
struct VcClaim {
  Lane* input;
  LaneId id;
  std::uint32_t outlet;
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

  std::uint32_t outlet_of(const Lane& input) const { return input.node * per_node_ + input.port; }
  RouterPort& operator[](std::uint32_t outlet) { return outlets_[outlet]; }
  Bid bid(LaneId id, const Lane& input) const {
    const std::uint32_t first = input.node * per_node_;
    const std::uint16_t inlet = input.input * inlets_each_ + inlet_of_vc_[input.vc];
    return {.id = id,
            .outlet = first + input.port,
            .inlet = first * inlets_each_ + inlet,
            .number = shares_inlets_ ? inlet : arbiters_.requester(input),
            .place = static_cast<std::uint16_t>(input.port << Bid::kPortShift | input.vc)};
  }

  // Fills in who has won.
  void allocate_vcs(Batch<VcClaim>& claims);
  // Leaves only the winners of the crossbar in the list, in their order.
  void allocate_crossbar(Batch<Bid*>& bids);

 private:
  // A lane is an output of one router and a buffer of the next.
  struct VcTurns {
    std::uint16_t last_offered = 0xffff;
    std::uint16_t last_accepted = 0xffff;
  };

  std::uint16_t buffer_number(const Lane& input) const {
    return input.input * lanes_.vcs() + input.vc;
  }
  unsigned next_vc(const VcClaim& claim, unsigned among) const;
  void offer_among_rivals(Batch<VcClaim>& claims, std::uint32_t latest);
  void offer_outlets(Batch<Bid*>& bids);
  void grant_by_age(Batch<Bid*>& bids);
  void accept_offers(Batch<Bid*>& bids);
  void match_inlets_first(Batch<Bid*>& bids);
  void commit_matches(const Batch<Bid*>& bids);

  Lanes& lanes_;
  Arbiters& arbiters_;
  unsigned per_node_;
  bool shares_inlets_;
  unsigned inlets_each_;
  std::array<std::uint8_t, kMaxVcs> inlet_of_vc_{};
  bool heads_choose_first_;
  bool inlets_choose_first_;
  bool goes_by_age_;
  // All ones under `fixed`, which is a round robin that never moves on.
  std::uint16_t frozen_;
  std::vector<RouterPort> outlets_;
  std::vector<RouterPort> inlets_;
  std::vector<VcTurns> vc_turns_;
  std::vector<std::uint64_t> oldest_;
};

}  // namespace flitcube
