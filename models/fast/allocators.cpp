#include "models/fast/allocators.h"

#include <bit>
#include <tuple>
#include <utility>

namespace flitcube {

Allocators::Allocators(const RouterConfig& config, Lanes& lanes)
    : lanes_(lanes),
      shares_inlets_(config.crossbar == Crossbar::kPerInput),
      turns_(lanes.count()) {}

void Allocators::request_vcs(Claim claim, LaneId channel, unsigned wanted) {
  const std::uint32_t number = buffer_number(claim.input);
  for (; wanted != 0; wanted &= wanted - 1) {
    const LaneId lane = channel + std::countr_zero(wanted);
    Turns& output = turns_[lane];
    if (output.best_claim == kNone) {
      claimed_lanes_.push_back(lane);
    } else if (output.offer_vc.prefers(buffer_number(claims_[output.best_claim].input), number)) {
      continue;
    }
    output.best_claim = claims_.size();
  }
  claims_.push_back(claim);
}

void Allocators::request_crossbar(Crossing crossing) {
  Turns& output = turns_[channel_of(crossing.output)];
  const std::uint32_t inlet = buffer_number(inlet_of(crossing.input));
  if (output.best_inlet == kNone || output.offer_crossbar.prefers(inlet, output.best_inlet)) {
    output.best_inlet = inlet;
  }
  crossings_.push_back(crossing);
}

void Allocators::allocate() {
  allocate_vcs();
  allocate_crossbar();
}

void Allocators::allocate_vcs() {
  for (const LaneId lane : claimed_lanes_) {
    Claim& claim = claims_[std::exchange(turns_[lane].best_claim, kNone)];
    if (claim.won == kNoLane || turns_[claim.input].accept_vc.prefers(lane, claim.won)) {
      claim.won = lane;
    }
  }
  claimed_lanes_.clear();
  for (const Claim& claim : claims_) {
    if (claim.won == kNoLane) continue;
    turns_[claim.input].accept_vc.last = claim.won;
    turns_[claim.won].offer_vc.last = buffer_number(claim.input);
  }
}

// An inlet takes the offer that is next in turn, and for it the virtual channel that is. One that
// speculates comes after those that do not.
void Allocators::allocate_crossbar() {
  for (std::uint32_t index = 0; index < crossings_.size(); ++index) {
    const Crossing& crossing = crossings_[index];
    const LaneId first = inlet_of(crossing.input);
    if (turns_[channel_of(crossing.output)].best_inlet != buffer_number(first)) continue;
    Turns& inlet = turns_[first];
    const auto rank = [&](const Crossing& one) {
      return std::tuple(inlet.accept_crossbar.rank(channel_of(one.output)), one.speculates,
                        inlet.choose_vc.rank(one.input));
    };
    if (inlet.best_crossing == kNone || rank(crossing) < rank(crossings_[inlet.best_crossing])) {
      inlet.best_crossing = index;
    }
  }
  for (std::uint32_t index = 0; index < crossings_.size(); ++index) {
    Crossing& crossing = crossings_[index];
    const LaneId first = inlet_of(crossing.input);
    Turns& inlet = turns_[first];
    Turns& output = turns_[channel_of(crossing.output)];
    output.best_inlet = kNone;
    if (inlet.best_crossing != index) continue;
    crossing.won = true;
    inlet.best_crossing = kNone;
    inlet.accept_crossbar.last = channel_of(crossing.output);
    inlet.choose_vc.last = crossing.input;
    output.offer_crossbar.last = buffer_number(first);
  }
}

}  // namespace flitcube
