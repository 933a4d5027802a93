// A tick of routers that have a separable allocator, for virtual channels or for the crossbar.
#include <algorithm>

#include "models/fast/routers.h"
#include "models/router/vc_picker.h"

namespace flitcube {

[[gnu::flatten, gnu::noinline]] void Routers::allocate(const std::vector<Visit>& due) {
  for (std::size_t next = 0; next < due.size(); ++next) {
    if (lanes_.outgrow_cache()) prefetch(due, next);
    ask_allocators(due[next].lane);
  }
  allocators_->allocate();
  for (const Allocators::Claim& claim : allocators_->claims()) settle(claim);
  for (const Allocators::Crossing& crossing : allocators_->crossings()) settle(crossing);
  allocators_->clear();
}

void Routers::ask_allocators(LaneId id) {
  Lane& input = lanes_[id];
  if (lanes_.ready_tick(input) > lanes_.now()) {
    lanes_.reschedule(id, input);
  } else if (input.holds == kNoLane) {
    if (is_routed(id, input)) ask_for_head(id, input);
  } else if (Lane& output = lanes_[input.holds]; !lanes_.has_credits(output, 1)) {
    stall(id, Stall::kStarved, lanes_.now() + 1);
  } else if (lanes_.vcs() == 1 && input.head != Head::kClaimed) {
    forward(id, input, output, horizon_);
  } else {
    allocators_->request_crossbar({id, input.holds});
  }
}

void Routers::ask_for_head(LaneId id, Lane& input) {
  const Hop hop = wanted_by(input);
  const LaneId wanted = channel(input, hop.port);
  const unsigned credits = credits_to_take_vc(config_, packet_length(input));
  if (config_.vc_allocator == VcAllocator::kCombined) {
    const VcChoice choice = lanes_.choose_vc(wanted, hop.vc_class, std::max(credits, 1U));
    if (choice.lane == kNoLane) return stall(id, choice.stall, lanes_.now() + 1);
    return allocators_->request_crossbar({id, choice.lane});
  }
  const bool may_speculate = config_.vc_allocator == VcAllocator::kSpeculative;
  Stall reason = Stall::kBlocked;
  unsigned usable = 0;
  bool speculates = false;
  for (unsigned left = vcs_of_class(hop.vc_class, lanes_.vcs()); left != 0; left &= left - 1) {
    Lane& lane = lanes_[wanted + std::countr_zero(left)];
    if (!lanes_.is_free(lane)) continue;
    reason = Stall::kStarved;
    if (credits != 0 && !lanes_.has_credits(lane, credits)) continue;
    usable |= left & -left;
    speculates = speculates || (may_speculate && lanes_.has_credits(lane, 1));
  }
  if (usable == 0) return stall(id, reason, lanes_.now() + 1);
  allocators_->request_vcs({id, speculates}, wanted, usable);
  if (speculates) allocators_->request_crossbar({id, wanted, true});
}

void Routers::settle(const Allocators::Claim& claim) {
  Stall reason = Stall::kBlocked;
  if (claim.won != kNoLane) {
    Lane& input = lanes_[claim.input];
    input.holds = claim.won;
    input.head = Head::kClaimed;
    lanes_[claim.won].held_by = claim.input;
    reason = lanes_.has_credits(lanes_[claim.won], 1) ? Stall::kNone : Stall::kStarved;
  }
  if (!claim.asks_for_crossbar) stall(claim.input, reason, lanes_.now() + 1);
}

void Routers::settle(const Allocators::Crossing& crossing) {
  const LaneId output = crossing.speculates ? lanes_[crossing.input].holds : crossing.output;
  if (crossing.speculates && output != kNoLane && !lanes_.has_credits(lanes_[output], 1)) {
    stall(crossing.input, Stall::kStarved, lanes_.now() + 1);
  } else if (!crossing.won || output == kNoLane) {
    stall(crossing.input, Stall::kBlocked, lanes_.now() + 1);
  } else {
    grant({crossing.input, output});
  }
}

}  // namespace flitcube
