#pragma once

#include <cstdint>
#include <vector>

#include "models/fabric/event_counter.h"
#include "models/fast/lanes/lanes.h"

namespace flitcube {

// Tells an EventCounter what leaves the lanes that routers read.
class LaneEvents {
 public:
  LaneEvents(const RouterConfig& router, NodeId nodes, unsigned link_ports, const Lanes& lanes)
      : lanes_(lanes), counter_(router, nodes, link_ports) {}

  EventCounter& counter() { return counter_; }
  std::size_t buffer(const Lane& input) const {
    return counter_.buffer(input.node, input.input, input.vc);
  }

  // The flit in `slot` leaves in `tick`.
  void on_crossing(const Lane& input, RingSlot slot, Tick tick) {
    counter_.on_crossing(buffer(input), output(input), lanes_.unwound(slot.arrival()),
                         lanes_.unwound(tick), slot.tail());
  }
  // Around a burst that ends before `horizon`. A slot forgets when its flit came once that has
  // left.
  void before_burst(Lane& input, Tick horizon);
  void after_burst(Lane& input, std::uint32_t flits);

  // As in EventCounter, of a lane that holds an output.
  std::uint32_t memory(Lane& input) const;

 private:
  std::size_t output(const Lane& input) const { return counter_.channel(input.node, input.port); }

  const Lanes& lanes_;
  EventCounter counter_;
  std::vector<RingSlot> burst_;
};

}  // namespace flitcube
