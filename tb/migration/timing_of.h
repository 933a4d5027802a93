#pragma once

#include <optional>

#include "models/config/config.h"
#include "sw/planner/move_plan.h"
#include "sw/planner/send_timing.h"

namespace flitcube {

// The timing contract, as the planners take it. `topology` must outlive it.
SendTiming timing_of(const Topology& topology, const Config& config);

// The least time that a channel needs for a load.
class ChannelBound {
 public:
  ChannelBound(const Topology& topology, const Config& config);

  // Both are in bytes of images: what the busiest channel must carry, and, with the rates of
  // timing_of(), what a channel of rate 1 carries in the time that the slowest needs.
  Cycle cycles_at_least(double load, double load_by_rates) const;
  // For any plan of this move whose sends share no channel.
  Cycle cycles_at_least(const MovePlan& plan, ByteCount bytes) const;

 private:
  Config config_;
  Cycle shortest_credit_loop_ = kNever;
  // If there are rates: the first bufferful waits for no credit, and may beat its rate by this
  // much.
  std::optional<Cycle> head_start_;
};

}  // namespace flitcube
