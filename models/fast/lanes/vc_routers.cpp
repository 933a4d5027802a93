#include "models/fast/lanes/vc_routers.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "models/router/vc_picker.h"

namespace flitcube {

VcRouters::VcRouters(const RouterConfig& config, unsigned link_ports, unsigned channels_per_node,
                     Lanes& lanes, Scoreboard& packets)
    : Routers(config, link_ports, channels_per_node, lanes, packets),
      allocators_(config, channels_per_node, lanes, arbiters_),
      passages_(lanes),
      reservations_(config.heads_reserve_vcs() ? lanes.count() : 0, config.vcs),
      picks_own_vc_(config.vc_allocator == VcAllocator::kCombined),
      reserves_(config.heads_reserve_vcs()),
      speculates_(config.vc_allocator == VcAllocator::kSpeculative),
      takes_any_free_(config.vcs > 1 && credits_to_take_vc(config, 1) == 0),
      first_parked_(lanes.count() / config.vcs, kNoLane),
      next_parked_(lanes.count()) {
  for (unsigned each = 0; each < allowed_vcs_.size(); ++each) {
    for (unsigned vc = 0; vc < config.vcs; ++vc) {
      allowed_vcs_[each][vc] = allowed_vcs(config, static_cast<VcClass>(each), vc);
    }
  }
}

void VcRouters::catch_up() {
  if (!std::exchange(is_caught_up_, true)) counts_.counters.flit_hops += passages_.catch_up();
}

void VcRouters::add_occupied(std::vector<LaneId>& lanes) const {
  Routers::add_occupied(lanes);
  for (const Passage& passage : passages_.all()) {
    if (lanes_[passage.id].flits() != 0) lanes.push_back(passage.id);
  }
  if (parked_ == 0) return;
  for (const LaneId first : first_parked_) {
    for (LaneId id = first; id != kNoLane; id = next_parked_[id]) lanes.push_back(id);
  }
}

std::uint32_t VcRouters::standing(const Lane& input) {
  return arbiters_.standing(channel(input, input.port),
                            allocators_[allocators_.outlet_of(input)].last_winner, input);
}

void VcRouters::tick() {
  counts_.counters.blocked_cycles += parked_;
  const Batch<Visit>& due = lanes_.wheel(Reader::kRouter).take(lanes_.now());
  if (due.empty() && passages_.all().empty()) return;
  is_caught_up_ = false;
  attempts_.clear();
  claims_.clear();
  bids_.clear();
  passages_.expect(due.size());
  counts_.counters.credit_wait_cycles += passages_.find_ready(bids_, counts_by_lane());
  take_heads(due);
  reservations_.commit();
  if (!claims_.empty()) settle_claims();
  cross();
  if (!bids_.empty()) move_flits();
}

[[gnu::flatten, gnu::noinline]] void VcRouters::take_heads(const Batch<Visit>& due) {
  for (std::size_t next = 0; next < due.size(); ++next) {
    if (lanes_.outgrow_cache()) prefetch(due, next);
    take_from_wheel(due[next].lane);
  }
}

[[gnu::flatten, gnu::noinline]] void VcRouters::settle_claims() {
  allocators_.allocate_vcs(claims_);
  for (const VcClaim& claim : claims_) settle(claim);
}

// With one virtual channel nothing can come between a head and its tail, so the body is booked
// ahead.
void VcRouters::take_from_wheel(LaneId id) {
  Lane& input = lanes_[id];
  if (lanes_.ready_tick(input) > lanes_.now()) {
    lanes_.reschedule(id, input);
  } else if (input.holds == kNoLane) {
    if (input.head != Head::kNew || route(id, input)) ask_for_vc(id, input);
  } else if (Lane& output = lanes_[input.holds]; !lanes_.has_credits(output, 1)) {
    stall(id, Stall::kStarved, lanes_.now() + 1);
  } else if (input.head == Head::kClaimed) {
    attempts_.add({allocators_.bid(id, input), input.holds});
  } else {
    forward(id, input, output, horizon_);
  }
}

// Those of the head's class that no packet holds, with or without credits.
std::uint16_t VcRouters::free_vcs(const Lane& input) {
  return allowed_vcs_[static_cast<unsigned>(input.vc_class)][input.vc] &
         ~allocators_[allocators_.outlet_of(input)].held;
}

void VcRouters::ask_for_vc(LaneId id, Lane& input) {
  const std::uint16_t free = free_vcs(input);
  if (picks_own_vc_) return pick_vc(id, input, free);
  if (free == 0) return park(id, input);
  claim_vcs(id, input, free);
}

void VcRouters::pick_vc(LaneId id, Lane& input, std::uint16_t free) {
  const std::uint32_t outlet = allocators_.outlet_of(input);
  const LaneId first = channel(input, input.port);
  const unsigned credits = std::max(credits_needed(input), 1U);
  LaneChoice choice = lanes_.choose_vc(first, free, credits);
  if (reserves_ && choice.lane != kNoLane) {
    const std::uint16_t barred = reservations_.for_others(id, outlet);
    if (has_vc(barred, choice.lane - first)) {
      choice = {lanes_.choose_vc(first, free & ~barred, credits).lane, Stall::kBlocked};
    }
  }
  if (choice.lane != kNoLane) {
    attempts_.add({allocators_.bid(id, input), choice.lane});
    return;
  }
  if (std::exchange(input.head, Head::kRouted) == Head::kLost) reservations_.reserve(id, outlet);
  if (free == 0) return park(id, input);
  stall(id, choice.stall, lanes_.now() + 1);
}

void VcRouters::claim_vcs(LaneId id, Lane& input, std::uint16_t free) {
  const auto lane_of = [&](unsigned vcs) -> Lane& {
    return lanes_[channel(input, input.port) + std::countr_zero(vcs)];
  };
  std::uint16_t usable = free;
  if (!takes_any_free_) {
    const unsigned credits = credits_needed(input);
    Stall reason = Stall::kBlocked;
    usable = 0;
    for (unsigned left = free; left != 0; left &= left - 1) {
      if (!lanes_.is_free(lane_of(left))) continue;
      reason = Stall::kStarved;
      if (credits == 0 || lanes_.has_credits(lane_of(left), credits)) usable |= left & -left;
    }
    if (usable == 0) return stall(id, reason, lanes_.now() + 1);
  }
  unsigned hopes = speculates_ ? usable : 0;
  while (hopes != 0 && !lanes_.has_credits(lane_of(hopes), 1)) hopes &= hopes - 1;
  claims_.add({&input, id, allocators_.outlet_of(input), usable, hopes != 0});
  if (hopes == 0) return;
  Attempt attempt{allocators_.bid(id, input)};
  attempt.place |= Bid::kSpeculates;
  attempts_.add(attempt);
}

void VcRouters::hold(LaneId id, Lane& input, LaneId output) {
  input.holds = output;
  lanes_[output].held_by = id;
}

// A head that will leave like any other flit gives up its field at once, and has its passage.
void VcRouters::settle(const VcClaim& claim) {
  Lane& input = *claim.input;
  if (claim.won == kNoLane) {
    if (claim.speculates) return;
    if (free_vcs(input) == 0) return park(claim.id, input);
    return stall(claim.id, Stall::kBlocked, lanes_.now() + 1);
  }
  hold(claim.id, input, claim.won);
  input.head = Head::kClaimed;
  if (claim.speculates) return;
  Lane& output = lanes_[claim.won];
  const Stall reason = lanes_.has_credits(output, 1) ? Stall::kNone : Stall::kStarved;
  if (lanes_.vcs() == 1 || is_spent(input)) return stall(claim.id, reason, lanes_.now() + 1);
  count_wait(input, reason, 1);
  shift_head(input);
  passages_.open(allocators_.bid(claim.id, input), input, output);
}

// Leaves the passages whose flits move in `bids_`.
[[gnu::flatten, gnu::noinline]] void VcRouters::cross() {
  const std::size_t bodies = bids_.size();
  for (Attempt& attempt : attempts_) bids_.add(&attempt);
  allocators_.allocate_crossbar(bids_);
  // The attempts that have won end the list, in their order.
  for (Attempt* attempt = attempts_.end(); attempt != attempts_.begin() && !bids_.empty();) {
    --attempt;
    attempt->has_won = bids_.end()[-1] == attempt;
    bids_.end_at(bids_.end() - (attempt->has_won ? 1 : 0));
  }
  counts_.counters.blocked_cycles += bodies - bids_.size();
  for (Attempt& attempt : attempts_) settle(attempt);
}

// A head that speculates wastes its turn if it has won no channel, or a full one.
void VcRouters::settle(Attempt& attempt) {
  const LaneId id = attempt.id;
  Lane& input = lanes_[id];
  if (input.holds == kNoLane) {
    if (!attempt.has_won || attempt.output == kNoLane) {
      if (reserves_) {
        input.head = Head::kLost;
        reservations_.note_loss(id, attempt.output - channel(input, input.port));
      }
      return stall(id, Stall::kBlocked, lanes_.now() + 1);
    }
    if (reserves_) reservations_.cancel(id, attempt.outlet);
    hold(id, input, attempt.output);
    if (lanes_.vcs() > 1) allocators_[attempt.outlet].held |= 1U << lanes_[attempt.output].vc;
  } else {
    const bool has_credit = lanes_.has_credits(lanes_[input.holds], 1);
    if (!attempt.has_won || !has_credit) {
      return stall(id, has_credit ? Stall::kBlocked : Stall::kStarved, lanes_.now() + 1);
    }
  }
  Lane& output = lanes_[input.holds];
  input.next_read = lanes_.now();
  const bool is_sent = pass_head(input);
  if (lanes_.vcs() == 1) {
    return is_sent ? forward(id, input, output, horizon_) : lanes_.reschedule(id, input);
  }
  attempt.place &= ~Bid::kSpeculates;
  Passage& passage = passages_.open(attempt, input, output);
  if (!is_sent) return;
  passage.had_flit = passage.asked = 1;
  bids_.add(&passage);
}

[[gnu::flatten, gnu::noinline]] void VcRouters::move_flits() {
  reporting_.clear();
  ended_.clear();
  if (events_ != nullptr) [[unlikely]] {
    for (const Bid* const bid : bids_) {
      const RingSlot front = lanes_.slots()[static_cast<const Passage*>(bid)->at[Passage::kFront]];
      events_->on_crossing(lanes_[bid->id], front, lanes_.now());
    }
  }
  passages_.move(bids_, reporting_, ended_);
  lanes_.note_activity(lanes_.now());
  for (Passage* const passage : reporting_) report(*passage);
  // From the back, so that closing one moves none of the others.
  for (std::size_t index = ended_.size(); index-- > 0;) end(*ended_[index]);
}

// A router need hear only of a head, since a passage looks for its own flits.
void VcRouters::report(Passage& passage) {
  Lane& input = lanes_[passage.id];
  Lane& output = lanes_[input.holds];
  input.head = Head::kNew;
  passage.reports = output.reader == Reader::kRouter ? 0 : 1;
  if (output.cycles_per_flit > 1 || log_ != nullptr) [[unlikely]] {
    passage.reports = 1;
    counts_.counters.flit_hops += passages_.catch_up(passage, input, output);
    note_departure(input.holds, 1);
  }
  if (!output.scheduled) put_on_wheel(input.holds, output);
}

void VcRouters::end(Passage& passage) {
  const LaneId id = passage.id;
  Lane& input = lanes_[id];
  Lane& output = lanes_[input.holds];
  counts_.counters.flit_hops += passages_.catch_up(passage, input, output);
  allocators_[passage.outlet].held &= ~(1U << output.vc);
  if (first_parked_[passage.outlet] != kNoLane) wake_parked(passage.outlet);
  passages_.close(passage);
  input.next_read = lanes_.now() + 1;
  end_packet(id, input);
  input.scheduled = false;
  if (lanes_.front(input).is_full()) put_on_wheel(id, input);
}

// As late as can be: a head after it has stood its cycles, and an interface when it can take the
// rest of the packet at once, but before the first of its credits could be missed.
void VcRouters::put_on_wheel(LaneId id, Lane& lane) {
  lane.scheduled = true;
  Tick due = lanes_.ready_tick(lane);
  if (lane.reader == Reader::kRouter) {
    if (config_.switching != Switching::kStoreAndForward) {
      due = lane.next_read = due + read_head(lane);
    }
  } else if (config_.switching == Switching::kWormhole && due < horizon_) {
    const PacketRecord& packet = packets_[lanes_.pool().tag(lanes_.front(lane).flit())];
    const Tick rest =
        std::min(packet.delivery.flits - std::max(packet.flits_received + 1, packet.header_flits),
                 kWheelTicks);
    const Tick missed = lanes_.now() + static_cast<Tick>(lanes_.buffer_flits());
    due = std::max(due, std::min({due + rest, missed, horizon_ - 1}));
  }
  lanes_.wheel(lane.reader).add({id, lane.node}, due, lanes_.now());
}

// It is blocked in this tick, and in each that follows until it is woken.
void VcRouters::park(LaneId id, Lane& input) {
  ++counts_.counters.blocked_cycles;
  ++parked_;
  input.head = Head::kParked;
  input.next_read = lanes_.now();
  next_parked_[id] = std::exchange(first_parked_[allocators_.outlet_of(input)], id);
}

void VcRouters::wake_parked(std::uint32_t outlet) {
  const Tick next = lanes_.now() + 1;
  for (LaneId id = std::exchange(first_parked_[outlet], kNoLane); id != kNoLane;
       id = next_parked_[id]) {
    Lane& input = lanes_[id];
    count_parked_ticks(input, next);
    input.head = Head::kRouted;
    --parked_;
    lanes_.wheel(Reader::kRouter).add({id, input.node}, next, lanes_.now());
  }
}

}  // namespace flitcube
