#pragma once

#include <utility>

#include "models/pins/gated_module.h"
#include "models/router/router.h"

namespace flitcube {

// The plain router as a netlist has it. RouterModule is the one for any signals and any clock.
class GatedRouter final : public GatedModule {
 public:
  GatedRouter(const sc_core::sc_module_name& module_name, const RouterConfig& config,
              unsigned links)
      : GatedModule(module_name, links + config.local_channels(links)),
        router_(config, links),
        config_(config),
        links_(links) {}

  bool is_idle() const override { return router_.is_idle(); }
  void clock_alone(RouterWires& wires) override { clock_with(wires, router_); }

 private:
  [[gnu::flatten]] void on_clock(Harness& harness) override {
    has_run_ = true;
    harness.sample(router_);
    harness.drive(router_, router_.clock(harness.inputs));
    harness.release(router_);
  }

  void on_reset(Harness& harness) override {
    if (!std::exchange(has_run_, false)) return;
    router_ = Router(config_, links_);
    harness.drive(router_, harness.outputs);
  }

  bool has_run_ = false;
  Router router_;
  RouterConfig config_;
  unsigned links_;
};

}  // namespace flitcube
