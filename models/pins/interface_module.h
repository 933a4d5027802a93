#pragma once

#include "models/node/network_interface.h"
#include "models/pins/gated_module.h"

namespace flitcube {

// A plain network interface on signals. Its ports are those of a router with local channels alone.
class InterfaceModule final : public GatedModule {
 public:
  InterfaceModule(const sc_core::sc_module_name& module_name, const Config& config, unsigned links,
                  unsigned channels)
      : GatedModule(module_name, channels), interface_(config, links, channels) {}

  // The node's side. Once a cycle, the node has it receive and send, and then calls drive().
  NetworkInterface& interface() { return interface_; }
  void drive(Harness& harness) const { harness.drive(interface_, interface_.busy_outputs()); }

  bool is_idle() const override { return interface_.is_idle(); }

 private:
  void on_clock(Harness& harness) override {
    harness.sample(interface_);
    interface_.clock(harness.inputs);
    harness.release(interface_);
  }

  NetworkInterface interface_;
};

}  // namespace flitcube
