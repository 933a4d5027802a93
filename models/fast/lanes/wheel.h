#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "models/fast/batch.h"

namespace flitcube {

// Counts the cycles that were stepped. It stands still while the clock jumps, so a jump leaves all
// times in the buffers valid.
using Tick = std::uint32_t;

inline constexpr Tick kWheelTicks = 32;

// What to look at in each of the next few ticks. Idle hardware is on no wheel, and costs nothing.
template <typename Entry>
class Wheel {
 public:
  // An entry for a far tick comes up early, and is then put back.
  void add(Entry entry, Tick tick, Tick now) {
    buckets_[std::min(tick, now + kWheelTicks - 1) % kWheelTicks].add(entry);
  }

  // The entries of `now`, valid until the next call.
  Batch<Entry>& take(Tick now) {
    due_.clear();
    due_.swap(buckets_[now % kWheelTicks]);
    return due_;
  }

  template <typename Call>
  void for_each(Call call) const {
    for (const auto& bucket : buckets_) std::for_each(bucket.begin(), bucket.end(), call);
  }

 private:
  std::array<Batch<Entry>, kWheelTicks> buckets_;
  Batch<Entry> due_;
};

}  // namespace flitcube
