#pragma once

#include <algorithm>
#include <tuple>
#include <unordered_set>
#include <vector>

#include "models/fabric/fabric.h"

namespace flitcube {

// The workloads that wait to be woken, by cycle, by rank and then in the order of asking.
class Alarms {
 public:
  bool empty() const { return heap_.empty(); }
  Cycle next() const { return heap_.front().cycle; }

  AlarmId set(Cycle cycle, Workload& workload, unsigned rank = 0) {
    const AlarmId id{count_++};
    heap_.push_back({cycle, rank, id, &workload});
    std::ranges::push_heap(heap_, kLater);
    return id;
  }

  Workload& take() {
    Workload& workload = *heap_.front().workload;
    pop();
    drop_cancelled();
    return workload;
  }

  // Alarms that are far off would pile up, if they were dropped only on coming first.
  void cancel(AlarmId id) {
    cancelled_.insert(id);
    drop_cancelled();
    if (2 * cancelled_.size() <= heap_.size()) return;
    std::erase_if(heap_, [this](const Alarm& alarm) { return cancelled_.contains(alarm.id); });
    std::ranges::make_heap(heap_, kLater);
    cancelled_.clear();
  }

 private:
  struct Alarm {
    Cycle cycle;
    unsigned rank;
    AlarmId id;
    Workload* workload;
  };
  static constexpr auto kLater = [](const Alarm& one, const Alarm& other) {
    return std::tie(one.cycle, one.rank, one.id) > std::tie(other.cycle, other.rank, other.id);
  };

  void pop() {
    std::ranges::pop_heap(heap_, kLater);
    heap_.pop_back();
  }
  // So the first alarm is always one that will ring.
  void drop_cancelled() {
    while (!cancelled_.empty() && !empty() && cancelled_.erase(heap_.front().id) != 0) pop();
  }

  std::vector<Alarm> heap_;
  std::uint64_t count_ = 0;
  std::unordered_set<AlarmId> cancelled_;
};

}  // namespace flitcube
