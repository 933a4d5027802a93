#pragma once

#include <cstdint>
#include <vector>

#include "models/config/config.h"
#include "models/fast/lanes.h"

namespace flitcube {

// The separable allocators of every router, with round-robin arbiters. In place of a matrix of
// requests, each arbiter keeps only the best of those that it has seen in this tick.
class Allocators {
 public:
  // A head that asks for virtual channels of one output.
  struct Claim {
    LaneId input = kNoLane;
    bool asks_for_crossbar = false;
    LaneId won = kNoLane;
  };
  // A front flit that asks for the crossbar. Of a speculating head, `output` is only some lane of
  // the right channel.
  struct Crossing {
    LaneId input = kNoLane;
    LaneId output = kNoLane;
    bool speculates = false;
    bool won = false;
  };

  Allocators(const RouterConfig& config, Lanes& lanes);

  // `wanted` has a bit for each lane of `channel`.
  void request_vcs(Claim claim, LaneId channel, unsigned wanted);
  void request_crossbar(Crossing crossing);
  // Once all requests of the tick are in.
  void allocate();

  const std::vector<Claim>& claims() const { return claims_; }
  const std::vector<Crossing>& crossings() const { return crossings_; }
  void clear() {
    claims_.clear();
    crossings_.clear();
  }

 private:
  static constexpr std::uint32_t kNone = ~std::uint32_t{0};

  // Any numbers that rise with the plain router's will do for its requesters.
  struct RoundRobin {
    std::uint32_t last = kNone;

    std::uint32_t rank(std::uint32_t number) const { return number - last - 1; }
    bool prefers(std::uint32_t number, std::uint32_t to) const { return rank(number) < rank(to); }
  };

  // A lane is an output of one router and a buffer of the next. A channel's first lane has the
  // arbiters of the whole channel.
  struct Turns {
    RoundRobin offer_vc;
    RoundRobin accept_vc;
    RoundRobin offer_crossbar;
    RoundRobin accept_crossbar;
    RoundRobin choose_vc;
    // Of this tick: the best claim to the lane, inlet for the output, and crossing from the inlet.
    std::uint32_t best_claim = kNone;
    std::uint32_t best_inlet = kNone;
    std::uint32_t best_crossing = kNone;
  };

  std::uint32_t buffer_number(LaneId input) const {
    return lanes_[input].input * lanes_.vcs() + lanes_[input].vc;
  }
  LaneId channel_of(LaneId lane) const { return lane - lanes_[lane].vc; }
  // The lane that stands for the crossbar input which `input` uses.
  LaneId inlet_of(LaneId input) const { return shares_inlets_ ? channel_of(input) : input; }
  void allocate_vcs();
  void allocate_crossbar();

  Lanes& lanes_;
  bool shares_inlets_;
  std::vector<Turns> turns_;
  std::vector<Claim> claims_;
  std::vector<LaneId> claimed_lanes_;
  std::vector<Crossing> crossings_;
};

}  // namespace flitcube
