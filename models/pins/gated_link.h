#pragma once

#include <optional>

#include "models/node/link.h"
#include "models/pins/gated_block.h"
#include "models/pins/saboteur.h"

namespace flitcube {

// One direction of a link that is more than a wire: it has registers, a serializer or a
// fault. It acts on the falling edge, so that a way with no register still takes no cycle.
class GatedLink final : public GatedBlock {
 public:
  GatedLink(const LinkTiming& timing, std::optional<Fault> fault,
            const std::optional<LinkBreaker>& breaker)
      : link_(timing.wire, timing.cycles_per_flit, breaker),
        saboteur_(fault),
        has_fault_(fault.has_value()) {}

  RouterWires& wires() override { return wires_; }
  bool is_idle() const override {
    return !has_fault_ && !is_live(wires_.flit_o[0]) && !is_live(wires_.credit_o[0]) &&
           link_.is_idle();
  }

 private:
  WireSet on_clock(const WireSet& /*live*/) override {
    wires_.flit_o[0] = link_.forward(saboteur_.forward(wires_.flit_i[0]));
    wires_.credit_o[0] = link_.back(saboteur_.back(wires_.credit_i[0]));
    return all_wires(1);
  }

  RouterWires wires_{1};
  LinkPipeline link_;
  Saboteur saboteur_;
  bool has_fault_;
};

}  // namespace flitcube
