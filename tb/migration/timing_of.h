#pragma once

#include <optional>
#include "models/config/config.h"
#include "sw/planner/send_timing.h"

namespace flitcube {

// The timing contract, as the planners take it. `topology` must outlive it.
SendTiming timing_of(const Topology& topology, const Config& config);

// The least time that a channel needs for a load.
class ChannelBound {
 public:
  ChannelBound(const Topology& topology, const Config& config);

  // `load` is in bytes of images. Where timing_of() has rates, it is that of a channel of rate 1.
  Cycle cycles_at_least(double load) const;

 private:
  Config config_;
  // Only then: the first bufferful waits for no credit, and may beat its rate by this much.
  std::optional<Cycle> head_start_;
};

}  // namespace flitcube
