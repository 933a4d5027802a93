// The order in which Routers visits the lanes of one tick. It bears on speed alone.
#include <algorithm>
#include <numeric>

#include "models/fast/routers.h"

namespace flitcube {
namespace {

// Few enough nodes that their busy lanes are still in the cache when requests are granted.
constexpr NodeId kRegionNodes = 128;

// Visits from asking for a cache line to needing it.
constexpr std::size_t kLead = 10;
constexpr std::uint64_t kStreamingTicks = 16;

}  // namespace

// Whatever a visit changes takes effect in a later tick, so the order of visits does not matter.
[[gnu::flatten]] void Routers::step(Tick horizon) {
  horizon_ = horizon;
  std::vector<Visit>& due = lanes_.wheel(Reader::kRouter).take(lanes_.now());
  if (allocators_) return allocate(due);
  if (!lanes_.outgrow_cache()) {
    for (const Visit next : due) visit(next.lane);
  } else if (++ticks_since_grant_ < kStreamingTicks) {
    visit_by_region(due);
  } else {
    visit_by_worm(due);
  }
  grant_leaders();
}

// While worms merely stream, each lane goes back on the wheel in the order of its visit. Sorted
// once, one visit's output is then the input of the next, and is fetched once a tick.
[[gnu::flatten, gnu::noinline]] void Routers::visit_by_worm(std::vector<Visit>& due) {
  if (ticks_since_grant_ == kStreamingTicks) {
    const auto tag = [this](Visit one) {
      return lanes_.pool().tag(lanes_.front(lanes_[one.lane]).flit());
    };
    std::sort(due.begin(), due.end(),
              [&](Visit one, Visit other) { return tag(one) < tag(other); });
  }
  for (std::size_t next = 0; next < due.size(); ++next) {
    if (next + 2 * kLead < due.size()) {
      lanes_.prefetch(due[next + 2 * kLead].lane);
      const LaneId output = lanes_[due[next + kLead].lane].holds;
      if (output != kNoLane) lanes_.prefetch(output);
    }
    visit(due[next].lane);
  }
}

// Only lanes of one node compete, so each region is finished before the next is begun.
[[gnu::flatten, gnu::noinline]] void Routers::visit_by_region(std::vector<Visit>& due) {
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

void Routers::group_by_region(std::vector<Visit>& due) {
  region_starts_.assign(kMaxNodes / kRegionNodes + 1, 0);
  for (const Visit next : due) ++region_starts_[next.node / kRegionNodes + 1];
  std::partial_sum(region_starts_.begin(), region_starts_.end(), region_starts_.begin());
  grouped_.resize(due.size());
  for (const Visit next : due) grouped_[region_starts_[next.node / kRegionNodes]++] = next;
  due.swap(grouped_);
}

// A visit reads its lane, then the head flit, then the output: three misses in a row once a fabric
// has outgrown the cache. Each is started some visits ahead.
void Routers::prefetch(const std::vector<Visit>& due, std::size_t next) const {
  if (next + 3 * kLead < due.size()) lanes_.prefetch(due[next + 3 * kLead].lane);
  if (next + 2 * kLead < due.size()) {
    Lane& later = lanes_[due[next + 2 * kLead].lane];
    if (later.holds == kNoLane) __builtin_prefetch(lanes_.pool().data(lanes_.front(later).flit()));
  }
  if (next + kLead < due.size()) {
    Lane& soon = lanes_[due[next + kLead].lane];
    lanes_.prefetch(soon.holds != kNoLane ? soon.holds : channel(soon, wanted_by(soon).port));
  }
}

}  // namespace flitcube
