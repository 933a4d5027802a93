#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "models/fast/lanes/receivers.h"
#include "models/fast/lanes/routers.h"
#include "models/fast/lanes/senders.h"

namespace flitcube {

// Finds when the control state of a streaming fabric repeats, by Brent's cycle search, and then
// moves the payload of whole periods at once. Ticks stand still meanwhile, so the control state
// needs no change.
//
// The skip ends before the next tail or other event. Its flits cross no router: bytes are copied
// from the source's memory to the target's, a pattern is neither made nor checked, and each count
// is that of one period times their number.
class PeriodSkipper {
 public:
  // `settle_ticks` covers the longest delay of a flit or credit.
  PeriodSkipper(Tick settle_ticks, Lanes& lanes, Scoreboard& packets, Senders& senders,
                Receivers& receivers, Routers& routers);

  // Call between ticks. Skips at most `limit` cycles, and returns what they add to the counters.
  Counters try_skip(Cycle limit);
  // Something outside the fabric has acted, or the limit has moved.
  void restart() { steady_ticks_ = 0; }

 private:
  // A packet that its source is sending, and the lanes that it holds, from its head back.
  struct Stream {
    Tag tag = kNoTag;
    std::uint32_t flits_sent = 0;
    std::vector<LaneId> lanes;
  };

  void take_snapshot();
  void describe(LaneId id, std::vector<std::uint32_t>& state) const;
  bool state_repeats();
  std::uint64_t periods_possible(Cycle limit) const;
  void repeat_waits(std::uint64_t periods);
  void advance(const Stream& stream, std::uint64_t flits);

  Tick settle_ticks_;
  Lanes& lanes_;
  Scoreboard& packets_;
  Senders& senders_;
  Receivers& receivers_;
  Routers& routers_;

  // Since the last head or tail did anything.
  std::uint64_t changes_ = 0;
  std::uint64_t steady_ticks_ = 0;
  bool exhausted_ = false;

  std::uint64_t snapshot_age_ = 0;
  std::uint64_t snapshot_life_ = 0;
  Counters snapshot_counters_;
  // For each of `watched_`, if the routers count by lane.
  std::vector<LaneCounts> snapshot_lane_counts_;
  // By buffer, if the routers count events.
  std::vector<std::pair<std::size_t, EnergyEvents>> snapshot_events_;
  std::vector<Stream> streams_;
  std::vector<LaneId> watched_;
  // The state of watched_[i] is snapshot_[starts_[i]] up to snapshot_[starts_[i + 1]].
  std::vector<std::uint32_t> snapshot_;
  std::vector<std::size_t> starts_;
  std::vector<std::uint32_t> scratch_;
  std::size_t last_to_differ_ = 0;
};

}  // namespace flitcube
