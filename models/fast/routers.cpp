#include "models/fast/routers.h"

#include <algorithm>
#include <utility>

#include "models/config/timing.h"
#include "models/fast/shortcuts.h"
#include "models/router/vc_picker.h"

namespace flitcube {
namespace {

struct Burst {
  std::uint32_t flits;
  Tick starved;
};

// Moves flits of one packet for as long as their arrival and their credit are known, and they leave
// before `horizon`. The hot loop, and out of line so that it has the registers to itself.
[[gnu::noinline]] Burst book(Lane& input, Lane& output, std::uint64_t ring_mask,
                             std::uint64_t buffer_flits, Tick horizon) {
  const Ring from{reinterpret_cast<Slot*>(&input + 1), ring_mask};
  const Ring to{reinterpret_cast<Slot*>(&output + 1), ring_mask};
  const Tick credit_delay = input.credit_delay;
  const Tick flit_delay = output.flit_delay;
  std::uint64_t read = input.read;
  std::uint64_t written = output.written;
  std::uint64_t end = read + std::min(input.flits(), buffer_flits - output.flits());
  Tick next = std::max(from[read].time, input.next_read);
  Tick starved = 0;
  // Times rise along a ring, so if the last flit and its credit are in time, all leave in a row.
  const Tick last = next + static_cast<Tick>(end - read - 1);
  if (last < horizon && from[end - 1].time <= last &&
      to[written + (end - read - 1) - buffer_flits].time <= last) {
    for (bool tail = false; read != end && !tail; ++next) {
      Slot& slot = from[read++];
      Slot& place = to[written++];
      tail = slot.tail();
      slot.time = next + credit_delay;
      place.flit_and_tail = slot.flit_and_tail;
      place.time = next + flit_delay;
    }
    end = read;
  }
  while (read != end) {
    Slot& slot = from[read];
    const Tick ready = std::max(slot.time, next);
    const Tick leaves = std::max(ready, to[written - buffer_flits].time);
    if (leaves >= horizon) break;
    const std::uint32_t flit_and_tail = slot.flit_and_tail;
    starved += leaves - ready;
    slot.time = leaves + credit_delay;
    to[written++] = {leaves + flit_delay, flit_and_tail};
    next = leaves + 1;
    ++read;
    if ((flit_and_tail & 1) != 0) break;
  }
  const auto flits = static_cast<std::uint32_t>(read - input.read);
  input.read = read;
  input.next_read = next;
  output.written = written;
  return {flits, starved};
}

}  // namespace

Routers::Routers(const RouterConfig& config, unsigned link_ports, unsigned channels_per_node,
                 Lanes& lanes)
    : config_(config),
      decoder_(config, link_ports),
      channels_per_node_(channels_per_node),
      lanes_(lanes),
      arbiters_(config, link_ports, lanes),
      routing_ticks_(head_wait(config) - (config.vc_allocator == VcAllocator::kSeparate ? 1 : 0)),
      has_simple_heads_(routing_ticks_ == 0 && credits_to_take_vc(config, 1) == 0) {
  if (has_separable_allocator(config)) allocators_.emplace(config, lanes);
}

Hop Routers::wanted_by(Lane& input) const {
  return decoder_.output(input.input, *lanes_.pool().data(lanes_.front(input).flit()));
}

void Routers::visit(LaneId id) {
  Lane& input = lanes_[id];
  if (lanes_.ready_tick(input) > lanes_.now()) {
    lanes_.reschedule(id, input);
  } else if (input.holds == kNoLane) {
    route_head(id, input);
  } else if (Lane& output = lanes_[input.holds]; !lanes_.has_credits(output, 1)) {
    stall(id, Stall::kStarved, lanes_.now() + 1);
  } else if (lanes_.vcs() == 1) {
    forward(id, input, output, horizon_);
  } else {
    request(id, input.holds);
  }
}

std::uint32_t Routers::packet_length(Lane& input) const {
  return config_.buffers_whole_packets() ? lanes_.pool().length(lanes_.front(input).flit()) : 1;
}

// If the head must yet wait for its tail or stand out its cycles, the lane is put back.
bool Routers::is_routed(LaneId id, Lane& input) {
  const Tick now = lanes_.now();
  if (config_.switching == Switching::kStoreAndForward) {
    const std::uint32_t length = packet_length(input);
    const bool stored =
        input.flits() >= length && lanes_.slot(input, input.read + length - 1).time <= now;
    if (!stored) {
      stall(id, Stall::kNone, now + 1);
      return false;
    }
  }
  if (routing_ticks_ == 0 || input.head != Head::kNew) return true;
  input.head = Head::kRouted;
  stall(id, Stall::kNone, now + routing_ticks_);
  return false;
}

void Routers::route_head(LaneId id, Lane& input) {
  const Tick now = lanes_.now();
  std::uint32_t credits = 1;
  if (!has_simple_heads_) {
    if (!is_routed(id, input)) return;
    credits = std::max(credits_to_take_vc(config_, packet_length(input)), 1U);
  }
  const Hop hop = wanted_by(input);
  const LaneId wanted = channel(input, hop.port);
  if (lanes_.vcs() > 1) {
    const VcChoice choice = lanes_.choose_vc(wanted, hop.vc_class, credits);
    return choice.lane != kNoLane ? request(id, choice.lane) : stall(id, choice.stall, now + 1);
  }
  Lane& output = lanes_[wanted];
  if (output.held_by != kNoLane) return stall(id, Stall::kBlocked, now + 1);
  if (output.free_from > now) {
    return stall(id, Stall::kBlocked, std::min(output.free_from, horizon_));
  }
  if (!lanes_.has_credits(output, credits)) return stall(id, Stall::kStarved, now + 1);
  request(id, wanted);
}

void Routers::request(LaneId id, LaneId output) {
  const LaneId first = output - lanes_[output].vc;
  Lane& arbiter = lanes_[first];
  Request entrant{id, output};
  if (arbiter.contest_tick != lanes_.now()) {
    arbiter.contest_tick = lanes_.now();
    arbiter.contest = static_cast<std::uint32_t>(leaders_.size());
    leaders_.push_back(entrant);
    return;
  }
  Request& leader = leaders_[arbiter.contest];
  if (arbiters_.rank(first, lanes_[id]) < arbiters_.rank(first, lanes_[leader.input])) {
    std::swap(leader, entrant);
  }
  stall(entrant.input, Stall::kBlocked, lanes_.now() + 1);
}

void Routers::stall(LaneId id, Stall reason, Tick until) {
  Lane& input = lanes_[id];
  const Tick blocked = reason == Stall::kBlocked ? until - lanes_.now() : 0;
  const Tick starved = reason == Stall::kStarved ? until - lanes_.now() : 0;
  counts_.counters.blocked_cycles += blocked;
  counts_.counters.credit_wait_cycles += starved;
  if (counts_by_lane()) [[unlikely]] {
    charge_waits(id, blocked, starved);
  }
  input.next_read = until;
  lanes_.reschedule(id, input);
}

[[gnu::noinline]] void Routers::charge_waits(LaneId id, std::uint64_t blocked,
                                             std::uint64_t starved) {
  Lane& input = lanes_[id];
  const LaneId output =
      input.holds != kNoLane ? input.holds : channel(input, wanted_by(input).port);
  lane_counts_[id].blocked += blocked;
  lane_counts_[id].starved += starved;
  lane_counts_[output].blocked_on += blocked;
  lane_counts_[output].starved_on += starved;
}

void Routers::grant_leaders() {
  for (const Request leader : leaders_) grant(leader);
  if (!leaders_.empty()) ticks_since_grant_ = 0;
  leaders_.clear();
}

void Routers::grant(Request request) {
  Lane& input = lanes_[request.input];
  Lane& output = lanes_[request.output];
  arbiters_.commit(request.output - output.vc, input);
  if (input.holds == kNoLane || input.head == Head::kClaimed) {
    const Slot front = lanes_.front(input);
    std::uint64_t* head = lanes_.pool().data(front.flit());
    const bool spent = decoder_.is_spent(input.input, *head, front.tail());
    decoder_.shift({head, lanes_.pool().words()});
    input.holds = request.output;
    input.head = Head::kNew;
    output.held_by = request.input;
    ++counts_.path_changes;
    if (spent) {
      lanes_.pool().release(front.flit(), false);
      lanes_.pop(input, lanes_.now());
      lanes_.note_activity(lanes_.now());
      ++counts_.spent_header_flits;
      if (counts_by_lane()) ++lane_counts_[request.output].spent_header_flits;
      return lanes_.reschedule(request.input, input);
    }
  }
  forward(request.input, input, output, lanes_.vcs() == 1 ? horizon_ : lanes_.now() + 1);
}

// The front flit has its output and a credit.
void Routers::forward(LaneId id, Lane& input, Lane& output, Tick horizon) {
  const LaneId output_id = input.holds;
  Burst burst{1, 0};
  if (const Tick now = lanes_.now(); horizon == now + 1) {
    lanes_.slot(output, output.written++) = {now + output.flit_delay,
                                             lanes_.front(input).flit_and_tail};
    lanes_.pop(input, now);
  } else {
    burst = book(input, output, lanes_.ring(input).mask, lanes_.buffer_flits(), horizon);
  }
  if (output.cycles_per_flit > 1) [[unlikely]] {
    lanes_.serialize(output_id, burst.flits);
  }
  const Slot last = lanes_.slot(output, output.written - 1);
  if (burst.starved != 0) {
    counts_.counters.credit_wait_cycles += burst.starved;
    if (counts_by_lane()) charge_waits(id, 0, burst.starved);
  }
  counts_.counters.flit_hops += output.is_link ? burst.flits : 0;
  if (log_ != nullptr && output.is_link) {
    log_->push_back({output_id, lanes_.pool().tag(last.flit()), last.tail()});
  }
  if (last.tail()) {
    input.holds = kNoLane;
    output.held_by = kNoLane;
    output.free_from = input.next_read;
    if (counts_by_lane()) ++lane_counts_[output_id].packets;
    ++counts_.path_changes;
  }
  lanes_.note_activity(input.next_read - 1);
  lanes_.wake(output_id, output);
  lanes_.reschedule(id, input);
}

}  // namespace flitcube
