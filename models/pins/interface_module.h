#pragma once

#include "models/node/network_interface.h"
#include "models/pins/plain_pins.h"

namespace flitcube {

// A plain network interface on signals. Its ports are those of a router with local channels alone.
class InterfaceModule final : public RouterPins {
 public:
  InterfaceModule(const sc_core::sc_module_name& module_name, const Config& config, unsigned links,
                  unsigned channels)
      : RouterPins(module_name, channels), interface_(config, links, channels) {
    SC_METHOD(on_clock);
    sensitive << clk_i.pos();
    dont_initialize();
  }

  // The node's side. Once a cycle, the node has it receive and send, and then calls drive().
  NetworkInterface& interface() { return interface_; }
  void drive() { write_outputs(interface_, *this); }

 private:
  using SC_CURRENT_USER_MODULE = InterfaceModule;
  void on_clock() {
    if (!rst_ni.read()) return;
    read_inputs(*this, interface_);
    interface_.clock();
  }

  NetworkInterface interface_;
};

}  // namespace flitcube
