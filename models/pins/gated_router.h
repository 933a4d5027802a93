#pragma once

#include <algorithm>
#include <utility>

#include "models/pins/gated_module.h"
#include "models/router/router.h"

namespace flitcube {

// The plain router as a netlist has it. RouterModule is the one for any signals and any clock.
class GatedRouter final : public GatedModule {
 public:
  GatedRouter(const sc_core::sc_module_name& module_name, const RouterConfig& config,
              unsigned links, bool has_ports)
      : GatedModule(module_name, has_ports ? links + config.local_channels(links) : 0),
        router_(config, links),
        config_(config),
        links_(links) {}

  RouterWires& wires() override { return router_; }
  bool is_idle() const override { return router_.is_idle(); }
  void clock_alone(RouterWires& wires) override { clock_with(wires, router_); }

 private:
  WireSet on_clock(const WireSet& live) override {
    has_run_ = true;
    return router_.clock(live);
  }

  WireSet on_reset() override {
    if (!std::exchange(has_run_, false)) return {};
    RouterWires in_place = std::move(wires());
    std::ranges::fill(in_place.flit_o, kNoFlit);
    std::ranges::fill(in_place.credit_o, CreditWires{});
    router_ = Router(config_, links_);
    wires() = std::move(in_place);
    return all_wires(router_.flit_o.size());
  }

  bool has_run_ = false;
  Router router_;
  RouterConfig config_;
  unsigned links_;
};

}  // namespace flitcube
