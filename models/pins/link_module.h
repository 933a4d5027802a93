#pragma once

#include <optional>

#include "models/config/link_timing.h"
#include "models/node/link.h"
#include "models/pins/gated_module.h"
#include "models/pins/saboteur.h"

namespace flitcube {

// One direction of a link that is more than a wire: it has registers, a serializer or a
// fault. It acts on the falling edge, so that a way with no register still takes no cycle.
class LinkModule final : public GatedModule {
 public:
  LinkModule(const sc_core::sc_module_name& module_name, const LinkTiming& timing,
             std::optional<Fault> fault, const std::optional<LinkBreaker>& breaker)
      : GatedModule(module_name, 1),
        link_(timing.wire, timing.cycles_per_flit, breaker),
        saboteur_(fault),
        has_fault_(fault.has_value()) {}

  bool is_idle() const override { return !has_fault_ && !is_driving_ && link_.is_idle(); }

 private:
  void on_clock(Harness& harness) override {
    const Harness::Signals& signals = harness.channels[0];
    const FlitWires flit = link_.forward(saboteur_.forward(signals.flit_i->read()));
    const CreditWires back = link_.back(saboteur_.back(signals.credit_i->read()));
    signals.flit_o->write(flit);
    signals.credit_o->write(back);
    is_driving_ = is_live(flit) || is_live(back);
  }

  LinkPipeline link_;
  Saboteur saboteur_;
  bool has_fault_;
  bool is_driving_ = false;
};

}  // namespace flitcube
