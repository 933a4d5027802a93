#include "models/fast/lanes/simple_routers.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace flitcube {
namespace {

// Few enough nodes that their busy lanes are still in the cache when requests are granted.
constexpr NodeId kRegionNodes = 128;

constexpr std::uint64_t kStreamingTicks = 16;

}  // namespace

// Whatever a visit changes takes effect in a later tick, so the order of visits does not matter.
[[gnu::flatten]] void SimpleRouters::tick() {
  Batch<Visit>& due = lanes_.wheel(Reader::kRouter).take(lanes_.now());
  if (!lanes_.outgrow_cache()) {
    for (const Visit next : due) visit(next.lane);
  } else if (++ticks_since_grant_ < kStreamingTicks) {
    visit_by_region(due);
  } else {
    visit_by_worm(due);
  }
  grant_leaders();
}

void SimpleRouters::visit(LaneId id) {
  Lane& input = lanes_[id];
  if (lanes_.ready_tick(input) > lanes_.now()) {
    lanes_.reschedule(id, input);
  } else if (input.holds == kNoLane) {
    if (input.head != Head::kNew || route(id, input)) ask_for_output(id, input);
  } else if (Lane& output = lanes_[input.holds]; !lanes_.has_credits(output, 1)) {
    stall(id, Stall::kStarved, lanes_.now() + 1);
  } else {
    forward(id, input, output, horizon_);
  }
}

void SimpleRouters::ask_for_output(LaneId id, Lane& input) {
  const Tick now = lanes_.now();
  const LaneId wanted = channel(input, input.port);
  Lane& output = lanes_[wanted];
  if (output.held_by != kNoLane) return stall(id, Stall::kBlocked, now + 1);
  if (output.free_from > now) {
    return stall(id, Stall::kBlocked, std::min(output.free_from, horizon_));
  }
  if (!lanes_.has_credits(output, std::max(credits_needed(input), 1U))) {
    return stall(id, Stall::kStarved, now + 1);
  }
  request(id, wanted);
}

void SimpleRouters::request(LaneId id, LaneId output) {
  Lane& arbiter = lanes_[output];
  Request entrant{id, output};
  if (arbiter.contest_tick != lanes_.now()) {
    arbiter.contest_tick = lanes_.now();
    arbiter.contest = static_cast<std::uint32_t>(leaders_.size());
    leaders_.push_back(entrant);
    return;
  }
  Request& leader = leaders_[arbiter.contest];
  const auto rank = [&](LaneId input) {
    return arbiters_.rank(output, arbiter.last_winner, lanes_[input]);
  };
  if (rank(id) < rank(leader.input)) std::swap(leader, entrant);
  stall(entrant.input, Stall::kBlocked, lanes_.now() + 1);
}

void SimpleRouters::grant_leaders() {
  for (const Request leader : leaders_) {
    Lane& input = lanes_[leader.input];
    Lane& output = lanes_[leader.output];
    arbiters_.commit(leader.output, input);
    input.holds = leader.output;
    output.held_by = leader.input;
    if (pass_head(input)) {
      forward(leader.input, input, output, horizon_);
    } else {
      lanes_.reschedule(leader.input, input);
    }
  }
  if (!leaders_.empty()) ticks_since_grant_ = 0;
  leaders_.clear();
}

// While worms merely stream, each lane goes back on the wheel in the order of its visit. Sorted
// once, one visit's output is then the input of the next, and is fetched once a tick.
[[gnu::flatten, gnu::noinline]] void SimpleRouters::visit_by_worm(Batch<Visit>& due) {
  if (ticks_since_grant_ == kStreamingTicks) {
    const auto tag = [this](Visit one) {
      return lanes_.pool().tag(lanes_.front(lanes_[one.lane]).flit());
    };
    std::sort(due.begin(), due.end(),
              [&](Visit one, Visit other) { return tag(one) < tag(other); });
  }
  for (std::size_t next = 0; next < due.size(); ++next) {
    if (next + 2 * kVisitLead < due.size()) {
      lanes_.prefetch(due[next + 2 * kVisitLead].lane);
      const LaneId output = lanes_[due[next + kVisitLead].lane].holds;
      if (output != kNoLane) lanes_.prefetch(output);
    }
    visit(due[next].lane);
  }
}

// Only lanes of one node compete, so each region is finished before the next is begun.
[[gnu::flatten, gnu::noinline]] void SimpleRouters::visit_by_region(Batch<Visit>& due) {
  const bool grouped = due.size() > 4 * kRegionNodes;
  if (grouped) group_by_region(due);
  for (std::size_t next = 0; next < due.size(); ++next) {
    prefetch(due, next);
    visit(due[next].lane);
    if (grouped && next + 1 < due.size() &&
        due[next + 1].node / kRegionNodes != due[next].node / kRegionNodes) {
      grant_leaders();
    }
  }
}

void SimpleRouters::group_by_region(Batch<Visit>& due) {
  region_starts_.assign(kMaxNodes / kRegionNodes + 1, 0);
  for (const Visit next : due) ++region_starts_[next.node / kRegionNodes + 1];
  std::partial_sum(region_starts_.begin(), region_starts_.end(), region_starts_.begin());
  grouped_.clear();
  grouped_.end_at(grouped_.room_for(due.size()) + due.size());
  for (const Visit next : due) grouped_[region_starts_[next.node / kRegionNodes]++] = next;
  due.swap(grouped_);
}

}  // namespace flitcube
