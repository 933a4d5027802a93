#include "models/router/routers.h"

#include <algorithm>
#include <utility>

namespace flitcube {

Routers::Routers(const RouterConfig& config, unsigned link_ports, unsigned channels_per_node,
                 Lanes& lanes)
    : config_(config),
      route_(config, link_ports),
      channels_per_node_(channels_per_node),
      lanes_(lanes),
      arbiters_(config, link_ports, lanes) {}

// Whatever a visit changes takes effect in a later tick, so the order of visits does not matter.
[[gnu::flatten]] void Routers::step(Tick horizon) {
  horizon_ = horizon;
  const std::vector<LaneId>& due = lanes_.wheel(Reader::kRouter).take(lanes_.now());
  for (std::size_t next = 0; next < due.size(); ++next) {
    prefetch(due, next);
    visit(due[next]);
  }
  for (const Request& leader : leaders_) grant(leader);
  leaders_.clear();
}

Hop Routers::wanted_by(Lane& input) const {
  return route_.output(input.input, *lanes_.pool().data(lanes_.front(input).flit()));
}

// A visit reads its lane, then the head flit, then the output: three misses in a row once a fabric
// has outgrown the cache. Each is started some visits ahead.
void Routers::prefetch(const std::vector<LaneId>& due, std::size_t next) const {
  constexpr std::size_t kLead = 6;
  if (next + 3 * kLead >= due.size()) return;
  lanes_.prefetch(due[next + 3 * kLead]);
  Lane& later = lanes_[due[next + 2 * kLead]];
  __builtin_prefetch(lanes_.pool().data(lanes_.front(later).flit()));
  Lane& soon = lanes_[due[next + kLead]];
  lanes_.prefetch(soon.holds != kNoLane ? soon.holds : channel(soon, wanted_by(soon).port));
}

void Routers::visit(LaneId id) {
  Lane& input = lanes_[id];
  if (lanes_.ready_tick(input) > lanes_.now()) {
    lanes_.reschedule(id, input);
  } else if (input.holds == kNoLane) {
    route_head(id, input);
  } else if (lanes_.vcs() == 1) {
    stream(id, input);
  } else if (lanes_.has_credits(lanes_[input.holds], 1)) {
    request(id, input.holds);
  } else {
    stall(id, Stall::kStarved, lanes_.now() + 1);
  }
}

void Routers::route_head(LaneId id, Lane& input) {
  const Tick now = lanes_.now();
  std::uint32_t credits = 1;
  if (config_.buffers_whole_packets()) {
    credits = lanes_.pool().length(lanes_.front(input).flit());
    const bool stored =
        input.flits() >= credits && lanes_.slot(input, input.read + credits - 1).time <= now;
    if (config_.switching == Switching::kStoreAndForward && !stored) {
      return stall(id, Stall::kNone, now + 1);
    }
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
  if (reason == Stall::kBlocked) counts_.blocked += until - lanes_.now();
  if (reason == Stall::kStarved) counts_.starved += until - lanes_.now();
  input.stall = reason;
  input.next_read = until;
  lanes_.reschedule(id, input);
}

void Routers::grant(Request request) {
  const Tick now = lanes_.now();
  Lane& input = lanes_[request.input];
  Lane& output = lanes_[request.output];
  FlitPool& pool = lanes_.pool();
  const Slot front = lanes_.front(input);
  arbiters_.commit(request.output - output.vc, input);

  bool spent = false;
  if (input.holds == kNoLane) {
    std::uint64_t* head = pool.data(front.flit());
    spent = route_.spends(*head, front.tail(), route_.output(input.input, *head).port);
    route_.shift({head, pool.words()});
    input.holds = request.output;
    output.held_by = request.input;
    ++counts_.path_changes;
  }
  lanes_.pop(input, now);
  lanes_.note_activity(now);
  if (spent) {
    pool.release(front.flit());
    ++counts_.spent_header_flits;
  } else {
    lanes_.push(request.output, front.flit(), front.tail(), now);
    counts_.flit_hops += output.is_link ? 1 : 0;
    if (log_ != nullptr && output.is_link) {
      log_->push_back({request.output, pool.tag(front.flit()), front.tail()});
    }
  }

  if (front.tail()) release(input, output, now);
  if (front.tail() || lanes_.vcs() > 1) {
    lanes_.reschedule(request.input, input);
  } else {
    stream(request.input, input);
  }
}

// The hot loop, hence on local copies of what pop() and push() would update.
void Routers::stream(LaneId id, Lane& input) {
  const LaneId output_id = input.holds;
  Lane& output = lanes_[output_id];
  const Tick horizon = horizon_;
  const Tick credit_delay = input.credit_delay;
  const Tick flit_delay = output.flit_delay;
  const std::uint64_t buffer_flits = lanes_.buffer_flits();
  const std::uint64_t read = input.read;
  const std::uint64_t written = output.written;
  const std::uint64_t known = std::min(input.flits(), buffer_flits - output.flits());

  Tick next = input.next_read;
  Tick starved = 0;
  std::uint64_t moved = 0;
  Slot last{};
  while (moved < known && !last.tail()) {
    Slot& from = lanes_.slot(input, read + moved);
    const Tick ready = std::max(from.time, next);
    const Tick leaves = std::max(ready, lanes_.slot(output, written + moved - buffer_flits).time);
    if (leaves >= horizon) break;
    starved += leaves - ready;
    last = {leaves + flit_delay, from.flit_and_tail};
    lanes_.slot(output, written + moved) = last;
    from.time = leaves + credit_delay;
    next = leaves + 1;
    ++moved;
  }

  if (moved == 0 && input.flits() != 0 && lanes_.ready_tick(input) <= lanes_.now()) {
    return stall(id, Stall::kStarved, lanes_.now() + 1);
  }
  if (moved != 0) {
    input.read = read + moved;
    input.next_read = next;
    output.written = written + moved;
    counts_.starved += starved;
    counts_.flit_hops += output.is_link ? moved : 0;
    lanes_.note_activity(next - 1);
    lanes_.wake(output_id, output);
    if (log_ != nullptr && output.is_link) {
      log_->push_back({output_id, lanes_.pool().tag(last.flit()), last.tail()});
    }
    if (last.tail()) release(input, output, next - 1);
  }
  lanes_.reschedule(id, input);
}

void Routers::release(Lane& input, Lane& output, Tick tail_left) {
  input.holds = kNoLane;
  output.held_by = kNoLane;
  output.free_from = tail_left + 1;
  ++counts_.path_changes;
}

}  // namespace flitcube
