#include "models/fast/lanes/routers.h"

#include <algorithm>
#include <utility>

#include "models/config/timing.h"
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
  const Ring from{reinterpret_cast<RingSlot*>(&input + 1), ring_mask};
  const Ring to{reinterpret_cast<RingSlot*>(&output + 1), ring_mask};
  const Tick credit_delay = input.credit_delay;
  const Tick flit_delay = output.flit_delay;
  std::uint64_t read = input.read;
  std::uint64_t written = output.written;
  std::uint64_t end = read + std::min(input.flits(), buffer_flits - output.flits());
  Tick next = std::max(from[read].arrival(), input.next_read);
  Tick starved = 0;
  // Times rise along a ring, so if the last flit and its credit are in time, all leave in a row.
  const Tick last = next + static_cast<Tick>(end - read - 1);
  if (last < horizon && from[end - 1].arrival() <= last &&
      to[written + (end - read - 1) - buffer_flits].credit_back() <= last) {
    for (bool tail = false; read != end && !tail; ++next) {
      RingSlot& slot = from[read++];
      RingSlot& place = to[written++];
      tail = slot.tail();
      slot.empty(next + credit_delay);
      place.flit_and_tail = slot.flit_and_tail;
      place.fill(next + flit_delay);
    }
    end = read;
  }
  while (read != end) {
    RingSlot& slot = from[read];
    const Tick ready = std::max(slot.arrival(), next);
    const Tick leaves = std::max(ready, to[written - buffer_flits].credit_back());
    if (leaves >= horizon) break;
    const std::uint32_t flit_and_tail = slot.flit_and_tail;
    starved += leaves - ready;
    slot.empty(leaves + credit_delay);
    to[written].flit_and_tail = flit_and_tail;
    to[written++].fill(leaves + flit_delay);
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
                 Lanes& lanes, Scoreboard& packets)
    : config_(config),
      lanes_(lanes),
      packets_(packets),
      arbiters_(config, link_ports, lanes),
      decoder_(config, link_ports),
      channels_per_node_(channels_per_node),
      routing_ticks_(head_wait(config) - (config.vc_allocator == VcAllocator::kSeparate ? 1 : 0)) {}

void Routers::step(Tick horizon) {
  // Before any count could wrap, or a rewind lose the tick since which a head is parked.
  constexpr Tick kTicksBetweenCollections = 1 << 15;
  if (lanes_.now() % kTicksBetweenCollections == 0) {
    catch_up();
    if (counts_by_lane()) collect_all_waits();
  }
  horizon_ = horizon;
  tick();
}

void Routers::add_occupied(std::vector<LaneId>& lanes) const {
  lanes_.for_each_on_wheels([&](LaneId id) { lanes.push_back(id); });
}

// A visit reads its lane, then the head flit, then the output: three misses in a row once a fabric
// has outgrown the cache. Each is started some visits ahead.
void Routers::prefetch(const Batch<Visit>& due, std::size_t next) const {
  if (next + 3 * kVisitLead < due.size()) lanes_.prefetch(due[next + 3 * kVisitLead].lane);
  if (next + 2 * kVisitLead < due.size()) {
    Lane& later = lanes_[due[next + 2 * kVisitLead].lane];
    if (later.holds == kNoLane) fetch_early(lanes_.pool().data(lanes_.front(later).flit()));
  }
  if (next + kVisitLead < due.size()) {
    Lane& soon = lanes_[due[next + kVisitLead].lane];
    lanes_.prefetch(soon.holds != kNoLane ? soon.holds : channel(soon, wanted_by(soon).port));
  }
}

Hop Routers::wanted_by(Lane& input) const {
  if (input.head != Head::kNew) return {input.port, input.vc_class};
  return decoder_.output(input.input, *lanes_.pool().data(lanes_.front(input).flit()));
}

std::uint32_t Routers::packet_length(Lane& input) const {
  return config_.buffers_whole_packets() ? lanes_.pool().length(lanes_.front(input).flit()) : 1;
}

std::uint32_t Routers::credits_needed(Lane& input) const {
  return credits_to_take_vc(config_, packet_length(input));
}

// Returns the ticks for which it must stand.
Tick Routers::read_head(Lane& input) const {
  const Hop hop = wanted_by(input);
  input.port = hop.port;
  input.vc_class = hop.vc_class;
  input.head = Head::kRouted;
  return routing_ticks_;
}

// Reads a new head. If it must yet wait for its tail or stand out its cycles, the lane is put back.
bool Routers::route(LaneId id, Lane& input) {
  const Tick now = lanes_.now();
  if (config_.switching == Switching::kStoreAndForward) {
    const std::uint32_t length = packet_length(input);
    if (lanes_.slot(input, input.read + length - 1).arrival() > now) {
      stall(id, Stall::kNone, now + 1);
      return false;
    }
  }
  if (read_head(input) == 0) return true;
  stall(id, Stall::kNone, now + routing_ticks_);
  return false;
}

void Routers::count_wait(Lane& input, Stall reason, Tick ticks) {
  const Tick blocked = reason == Stall::kBlocked ? ticks : 0;
  const Tick starved = reason == Stall::kStarved ? ticks : 0;
  counts_.counters.blocked_cycles += blocked;
  counts_.counters.credit_wait_cycles += starved;
  input.blocked += blocked;
  input.starved += starved;
}

// The front flit has arrived.
void Routers::stall(LaneId id, Stall reason, Tick until) {
  Lane& input = lanes_[id];
  count_wait(input, reason, until - lanes_.now());
  input.next_read = until;
  lanes_.wheel(Reader::kRouter).add({id, input.node}, until, lanes_.now());
}

void Routers::count_by_lane() {
  if (counts_by_lane()) return;
  catch_up();
  lane_counts_.resize(lanes_.count());
  outputs_.resize(lanes_.count());
  for (LaneId id = 0; id < lanes_.count(); ++id) {
    count_parked_ticks(lanes_[id], lanes_.now());
    lanes_[id].blocked = lanes_[id].starved = 0;
  }
}

void Routers::count_by_account(unsigned accounts) {
  count_by_lane();
  shares_.resize(accounts);
  watches_heads_ = true;
}

Account Routers::account_of_front(Lane& input) const {
  return packets_[lanes_.pool().tag(lanes_.front(input).flit())].account;
}

void Routers::charge_waits(LaneId id, std::uint64_t blocked, std::uint64_t starved) {
  Lane& input = lanes_[id];
  if (!shares_.empty()) {
    shares_[input.awaits_crossing() ? account_of_front(input) : outputs_[input.holds].account] +=
        {.blocked_cycles = blocked, .credit_wait_cycles = starved};
  }
  const LaneId output = channel(input, input.port);
  lane_counts_[id].blocked += blocked;
  lane_counts_[id].starved += starved;
  lane_counts_[output].blocked_on += blocked;
  lane_counts_[output].starved_on += starved;
}

void Routers::collect_waits(LaneId id) {
  Lane& input = lanes_[id];
  if (!shares_.empty() && input.reader == Reader::kRouter && input.holds != kNoLane &&
      lanes_[input.holds].is_link) {
    Output& output = outputs_[input.holds];
    const std::uint64_t written = lanes_[input.holds].written;
    shares_[output.account].flit_hops += written - std::exchange(output.charged_flits, written);
  }
  count_parked_ticks(input, lanes_.now());
  if ((input.blocked | input.starved) == 0) return;
  charge_waits(id, std::exchange(input.blocked, 0), std::exchange(input.starved, 0));
}

void Routers::collect_all_waits() {
  for (LaneId id = 0; id < lanes_.count(); ++id) collect_waits(id);
}

void Routers::count_parked_ticks(Lane& input, Tick until) {
  if (input.head == Head::kParked) input.blocked += until - std::exchange(input.next_read, until);
}

bool Routers::is_spent(Lane& input) const {
  const RingSlot front = lanes_.front(input);
  return decoder_.is_spent(input.input, *lanes_.pool().data(front.flit()), front.tail());
}

void Routers::shift_head(Lane& input) {
  std::uint64_t* const head = lanes_.pool().data(lanes_.front(input).flit());
  if (watches_heads_) [[unlikely]] {
    watch_head(input, *head);
  }
  decoder_.shift({head, lanes_.pool().words()});
  ++counts_.path_changes;
}

[[gnu::noinline]] void Routers::watch_head(Lane& input, std::uint64_t bits) {
  if (events_ != nullptr) events_->counter().on_head(events_->buffer(input), bits);
  if (!shares_.empty()) outputs_[input.holds].account = account_of_front(input);
}

// For a head that has won the crossbar. Returns false if it was spent, and has gone.
bool Routers::pass_head(Lane& input) {
  const bool spent = is_spent(input);
  shift_head(input);
  input.head = Head::kNew;
  if (!spent) return true;
  if (events_ != nullptr) events_->on_crossing(input, lanes_.front(input), lanes_.now());
  lanes_.pool().release(lanes_.front(input).flit(), false);
  lanes_.pop(input, lanes_.now());
  lanes_.note_activity(lanes_.now());
  ++counts_.spent_header_flits;
  if (counts_by_lane()) ++lane_counts_[input.holds].spent_header_flits;
  return false;
}

// With one virtual channel. The front flit has its output and a credit.
void Routers::forward(LaneId id, Lane& input, Lane& output, Tick horizon) {
  const LaneId output_id = input.holds;
  Burst burst{1, 0};
  if (events_ != nullptr) [[unlikely]] {
    events_->before_burst(input, horizon);
  }
  if (const Tick now = lanes_.now(); horizon == now + 1 || lanes_.front(input).tail()) {
    RingSlot& place = lanes_.slot(output, output.written++);
    place.flit_and_tail = lanes_.front(input).flit_and_tail;
    place.fill(now + output.flit_delay);
    lanes_.pop(input, now);
  } else {
    burst = book(input, output, lanes_.ring_mask(), lanes_.buffer_flits(), horizon);
  }
  if (events_ != nullptr) [[unlikely]] {
    events_->after_burst(input, burst.flits);
  }
  if (output.cycles_per_flit > 1 || log_ != nullptr) [[unlikely]] {
    note_departure(output_id, burst.flits);
  }
  counts_.counters.credit_wait_cycles += burst.starved;
  input.starved += burst.starved;
  counts_.counters.flit_hops += output.is_link ? burst.flits : 0;
  if (lanes_.slot(output, output.written - 1).tail()) end_packet(id, input);
  lanes_.note_activity(input.next_read - 1);
  lanes_.wake(output_id, output);
  lanes_.reschedule(id, input);
}

[[gnu::noinline]] void Routers::note_departure(LaneId output, std::uint32_t flits) {
  Lane& lane = lanes_[output];
  if (lane.cycles_per_flit > 1) lanes_.serialize(output, flits);
  const RingSlot last = lanes_.slot(lane, lane.written - 1);
  if (log_ != nullptr && lane.is_link) {
    log_->push_back({output, lanes_.pool().tag(last.flit()), last.tail()});
  }
}

void Routers::end_packet(LaneId id, Lane& input) {
  if (counts_by_lane()) {
    ++outputs_[input.holds].packets;
    collect_waits(id);
  }
  Lane& output = lanes_[std::exchange(input.holds, kNoLane)];
  output.held_by = kNoLane;
  output.free_from = input.next_read;
  ++counts_.path_changes;
}

}  // namespace flitcube
