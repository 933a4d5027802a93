#pragma once

#include <unordered_map>
#include <vector>

#include "models/fabric/observations.h"
#include "models/fabric/pin_trace.h"
#include "models/fabric/tag.h"
#include "sw/topology/topology.h"

namespace flitcube {

// Gathers the flits seen on links into a Trace.
class Tracer {
 public:
  Tracer(const Topology& topology, bool has_pins) : topology_(topology) {
    if (has_pins) trace_.pins = std::make_shared<PinTrace>();
  }

  // A flit left its buffer for `link` in `cycle`.
  void on_flit(Channel link, unsigned vc, Tag tag, bool tail, Cycle cycle);
  void on_delivery(Tag tag, const Delivery& delivery);
  void forget(Tag tag) { in_flight_.erase(tag); }

  const Trace& trace() const { return trace_; }

 private:
  struct OpenUse {
    ChannelUse use;
    bool ended = false;
  };

  const Topology& topology_;
  std::unordered_map<Tag, std::vector<OpenUse>> in_flight_;
  Trace trace_;
};

}  // namespace flitcube
