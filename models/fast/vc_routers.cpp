#include "models/fast/vc_routers.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "models/router/vc_picker.h"

namespace flitcube {
namespace {

// Once the passages are too many for the cache, their lanes and then their slots are fetched ahead.
template <typename Visitor>
void for_each_prefetched(const Batch<Passage*>& passages, const Lanes::View& lanes, Visitor visit) {
  constexpr std::ptrdiff_t kLead = 8;
  constexpr std::size_t kCachedPassages = 1024;
  Passage* const* next = passages.begin();
  Passage* const* const end = passages.end();
  if (passages.size() > kCachedPassages) {
    for (; end - next > 2 * kLead; ++next) {
      __builtin_prefetch(next[2 * kLead]->input, 1);
      __builtin_prefetch(next[2 * kLead]->output, 1);
      const Passage& soon = *next[kLead];
      __builtin_prefetch(&lanes.slot(*soon.input, soon.input->read), 1);
      __builtin_prefetch(&lanes.slot(*soon.output, soon.output->written), 1);
      visit(**next);
    }
  }
  for (; next != end; ++next) visit(**next);
}

}  // namespace

VcRouters::VcRouters(const RouterConfig& config, unsigned link_ports, unsigned channels_per_node,
                     bool has_long_wires, Lanes& lanes, Scoreboard& packets)
    : Routers(config, link_ports, channels_per_node, lanes),
      packets_(packets),
      allocators_(config, channels_per_node, lanes, arbiters_),
      has_long_wires_(has_long_wires),
      picks_own_vc_(config.vc_allocator == VcAllocator::kCombined),
      speculates_(config.vc_allocator == VcAllocator::kSpeculative),
      takes_any_free_(config.vc_allocator == VcAllocator::kSeparate && config.vcs > 1 &&
                      credits_to_take_vc(config, 1) == 0) {
  for (unsigned each = 0; each < vcs_of_class_.size(); ++each) {
    vcs_of_class_[each] = vcs_of_class(static_cast<VcClass>(each), config.vcs);
  }
}

void VcRouters::add_occupied(std::vector<LaneId>& lanes) const {
  Routers::add_occupied(lanes);
  for (const WaitingHead& head : waiting_) lanes.push_back(head.id);
  for (const Passage& passage : passages_) {
    if (passage.input->flits() != 0) lanes.push_back(passage.id);
  }
}

std::uint32_t VcRouters::standing(const Lane& input) {
  return arbiters_.standing(channel(input, input.port), allocators_.outlet_of(input).last_winner,
                            input);
}

[[gnu::flatten]] void VcRouters::tick() {
  const Batch<Visit>& due = lanes_.wheel(Reader::kRouter).take(lanes_.now());
  if (due.empty() && waiting_.empty() && passages_.empty()) return;
  attempts_.clear();
  claims_.clear();
  for (std::size_t next = 0; next < due.size(); ++next) {
    if (lanes_.outgrow_cache()) prefetch(due, next);
    take_from_wheel(due[next].lane);
  }
  if (!waiting_.empty()) ask_for_vcs();
  // The lists of the rest of the tick point into this one.
  passages_.room_for(claims_.size() + attempts_.size());
  find_ready_bodies();
  for (const VcClaim& claim : claims_) settle(claim);
  cross();
  move_flits();
  if (has_long_wires_) drop_idle_passages();
}

// With one virtual channel nothing can come between a head and its tail, so the body is booked
// ahead.
void VcRouters::take_from_wheel(LaneId id) {
  Lane& input = lanes_[id];
  if (lanes_.ready_tick(input) > lanes_.now()) {
    lanes_.reschedule(id, input);
  } else if (input.holds == kNoLane) {
    if (input.head != Head::kNew || route(id, input)) keep_waiting(id, input, Stall::kNone);
  } else if (Lane& output = lanes_[input.holds]; !lanes_.has_credits(output, 1)) {
    stall(id, Stall::kStarved, lanes_.now() + 1);
  } else if (input.head == Head::kClaimed) {
    attempts_.add(allocators_.passage(id, input, &output));
  } else if (lanes_.vcs() > 1) {
    passages_.add(allocators_.passage(id, input, &output));
  } else {
    forward(id, input, output, horizon_);
  }
}

void VcRouters::keep_waiting(LaneId id, Lane& input, Stall reason) {
  count_wait(input, reason, 1);
  waiting_.add({&input, &allocators_.outlet_of(input), id,
                vcs_of_class_[static_cast<unsigned>(input.vc_class)]});
}

void VcRouters::ask_for_vcs() {
  sort_heads();
  if (picks_own_vc_) {
    for (const WaitingHead& head : hopeful_) pick_vc(head);
  } else {
    for (const WaitingHead& head : hopeful_) claim_vcs(head);
    allocators_.allocate_vcs(claims_);
  }
}

// Those whose virtual channels are all held stay where they are.
[[gnu::noinline]] void VcRouters::sort_heads() {
  hopeful_.clear();
  WaitingHead* hopeful = hopeful_.room_for(waiting_.size());
  WaitingHead* kept = waiting_.begin();
  for (const WaitingHead head : waiting_) {
    const unsigned is_blocked = (head.allowed & ~head.outlet->held) == 0 ? 1 : 0;
    head.input->blocked += is_blocked;
    *hopeful = *kept = head;
    kept += is_blocked;
    hopeful += is_blocked ^ 1;
  }
  waiting_.end_at(kept);
  hopeful_.end_at(hopeful);
  counts_.counters.blocked_cycles += waiting_.size();
}

void VcRouters::pick_vc(const WaitingHead& head) {
  Lane& input = *head.input;
  const VcChoice choice =
      lanes_.choose_vc(channel(input, input.port), head.allowed & ~head.outlet->held,
                       std::max(credits_needed(input), 1U));
  if (choice.lane == kNoLane) return keep_waiting(head.id, input, choice.stall);
  attempts_.add(allocators_.passage(head.id, input, &lanes_[choice.lane]));
}

void VcRouters::claim_vcs(const WaitingHead& head) {
  Lane& input = *head.input;
  const std::uint16_t free = head.allowed & ~head.outlet->held;
  if (takes_any_free_) return claims_.add({&input, head.outlet, head.id, free});
  const unsigned credits = credits_needed(input);
  Stall reason = Stall::kBlocked;
  std::uint16_t usable = 0;
  bool speculates = false;
  for (unsigned left = free; left != 0; left &= left - 1) {
    Lane& lane = lanes_[channel(input, input.port) + std::countr_zero(left)];
    if (!lanes_.is_free(lane)) continue;
    reason = Stall::kStarved;
    if (credits != 0 && !lanes_.has_credits(lane, credits)) continue;
    usable |= left & -left;
    speculates = speculates || (speculates_ && lanes_.has_credits(lane, 1));
  }
  if (usable == 0) return keep_waiting(head.id, input, reason);
  claims_.add({&input, head.outlet, head.id, usable, speculates});
  if (speculates) attempts_.add(allocators_.passage(head.id, input, nullptr));
}

void VcRouters::hold(LaneId id, Lane& input, LaneId output) {
  input.holds = output;
  lanes_[output].held_by = id;
  if (lanes_.vcs() > 1) allocators_.outlet_of(input).held |= 1U << lanes_[output].vc;
}

// A head that will leave like any other flit gives up its field at once, and has its passage.
void VcRouters::settle(const VcClaim& claim) {
  Lane& input = *claim.input;
  if (claim.won == kNoLane) {
    if (!claim.speculates) keep_waiting(claim.id, input, Stall::kBlocked);
    return;
  }
  hold(claim.id, input, claim.won);
  input.head = Head::kClaimed;
  if (claim.speculates) return;
  Lane& output = lanes_[claim.won];
  const Stall reason = lanes_.has_credits(output, 1) ? Stall::kNone : Stall::kStarved;
  if (lanes_.vcs() == 1 || is_spent(input)) return stall(claim.id, reason, lanes_.now() + 1);
  count_wait(input, reason, 1);
  shift_head(input);
  passages_.add(allocators_.passage(claim.id, input, &output));
}

[[gnu::noinline]] void VcRouters::find_ready_bodies() {
  const Lanes::View lanes = lanes_.view();
  if (std::exchange(last_tick_, lanes.now) > lanes.now) [[unlikely]] {
    // The ticks have been rewound.
    for (Passage& passage : passages_) passage.due = kUnknownTick;
  }
  asking_.clear();
  unsure_.clear();
  Passage** asking = asking_.room_for(passages_.size() + attempts_.size());
  Passage** unsure = unsure_.room_for(passages_.size());
  for (Passage& passage : passages_) {
    const Tick due = passage.due;
    *asking = *unsure = &passage;
    asking += due <= lanes.now ? 1 : 0;
    unsure += due == kUnknownTick ? 1 : 0;
  }
  unsure_.end_at(unsure);
  std::uint64_t starved = 0;
  for_each_prefetched(unsure_, lanes, [&](Passage& passage) {
    Lane& input = *passage.input;
    const Tick arrival = lanes.next_arrival(input);
    const unsigned has_credit = lanes.has_credits(*passage.output, 1) ? 1 : 0;
    const unsigned has_flit = arrival <= lanes.now ? 1 : 0;
    passage.due = arrival | (has_credit - 1);
    input.starved += has_flit & ~has_credit;
    starved += has_flit & ~has_credit;
    *asking = &passage;
    asking += has_flit & has_credit;
  });
  asking_.end_at(asking);
  counts_.counters.credit_wait_cycles += starved;
}

// Leaves the flits that move in `asking_`.
void VcRouters::cross() {
  for (Passage* const passage : asking_) Allocators::ask(*passage);
  attempting_.clear();
  for (Passage& attempt : attempts_) {
    Allocators::ask(attempt);
    attempting_.add(&attempt);
  }
  allocators_.weigh(asking_);
  if (!attempts_.empty()) allocators_.weigh(attempting_);
  counts_.counters.blocked_cycles += asking_.size();
  allocators_.pick_winners(asking_, 1);
  counts_.counters.blocked_cycles -= asking_.size();
  if (attempts_.empty()) return;
  allocators_.pick_winners(attempting_, 0);
  Passage* const* winner = attempting_.begin();
  for (Passage& attempt : attempts_) {
    const bool won = winner != attempting_.end() && *winner == &attempt;
    winner += won ? 1 : 0;
    settle(attempt, won);
  }
}

// A head that speculates wastes its turn if it has won no channel, or a full one.
void VcRouters::settle(Passage& attempt, bool won) {
  const LaneId id = attempt.id;
  Lane& input = *attempt.input;
  if (input.holds == kNoLane) {
    if (!won || attempt.output == nullptr) return keep_waiting(id, input, Stall::kBlocked);
    hold(id, input, channel(input, input.port) + attempt.output->vc);
  } else {
    attempt.output = &lanes_[input.holds];
    const bool has_credit = lanes_.has_credits(*attempt.output, 1);
    if (!won || !has_credit) {
      return stall(id, has_credit ? Stall::kBlocked : Stall::kStarved, lanes_.now() + 1);
    }
  }
  input.next_read = lanes_.now();
  if (!pass_head(id, input)) return;
  if (lanes_.vcs() == 1) return forward(id, input, *attempt.output, horizon_);
  asking_.add(passages_.end());
  passages_.add(attempt);
}

[[gnu::flatten, gnu::noinline]] void VcRouters::move_flits() {
  if (asking_.empty()) return;
  const Lanes::View lanes = lanes_.view();
  const Tick now = lanes.now;
  const bool notes_departures = log_ != nullptr || lanes_.has_narrow_links();
  std::uint64_t hops = 0;
  Passage** ended = asking_.begin();
  woken_.clear();
  LaneId* woken = woken_.room_for(asking_.size());
  for_each_prefetched(asking_, lanes, [&](Passage& passage) {
    Lane& input = *passage.input;
    Lane& output = *passage.output;
    Slot& front = lanes.slot(input, input.read++);
    const std::uint32_t flit_and_tail = front.flit_and_tail;
    front.time = now + input.credit_delay;
    lanes.slot(output, output.written++) = {now + output.flit_delay, flit_and_tail};
    passage.due = lanes.next_arrival(input) | (lanes.has_credits(output, 1) ? 0 : kUnknownTick);
    input.head = Head::kNew;
    hops += output.is_link ? 1 : 0;
    *ended = &passage;
    ended += flit_and_tail & 1;
    *woken = input.holds;
    woken += output.scheduled ? 0 : 1;
    if (notes_departures) [[unlikely]] {
      note_departure(input.holds, 1);
    }
  });
  woken_.end_at(woken);
  asking_.end_at(ended);
  counts_.counters.flit_hops += hops;
  lanes_.note_activity(now);
  end_passages();
  for (const LaneId id : woken_) put_on_wheel(id, lanes[id]);
}

// Those in `asking_`.
void VcRouters::end_passages() {
  for (Passage* const passage : asking_) {
    Lane& input = *std::exchange(passage->input, nullptr);
    passage->outlet->held &= ~(1U << passage->output->vc);
    input.next_read = lanes_.now() + 1;
    end_packet(passage->id, input);
    woken_.add(passage->id);
  }
  for (Passage* const passage : asking_) {
    while (passage < passages_.end() && passage->input == nullptr) passages_.remove(*passage);
  }
}

// As late as can be: a head after it has stood its cycles, and an interface when it can take the
// rest of the packet at once, but before the first of its credits could be missed.
void VcRouters::put_on_wheel(LaneId id, Lane& lane) {
  lane.scheduled = lane.flits() != 0;
  if (!lane.scheduled) return;
  Tick due = lanes_.ready_tick(lane);
  if (lane.reader == Reader::kRouter) {
    if (lane.holds == kNoLane && config_.switching != Switching::kStoreAndForward) {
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

// Their next flits bring them back, by way of the wheel.
[[gnu::noinline]] void VcRouters::drop_idle_passages() {
  constexpr Tick kLongestLull = 4;
  for (std::size_t index = passages_.size(); index-- > 0;) {
    Lane& input = *passages_[index].input;
    if (lanes_.view().next_arrival(input) <= lanes_.now() + kLongestLull) continue;
    lanes_.reschedule(passages_[index].id, input);
    passages_.remove(passages_[index]);
  }
}

}  // namespace flitcube
