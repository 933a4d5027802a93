#pragma once

#include <memory>

#include "models/config/config.h"
#include "models/pins/router_pins.h"

namespace flitcube {

// One router of the C++ model, with the RTL's ports.
class RouterModule final : public RouterPins {
 public:
  RouterModule(const sc_core::sc_module_name& module_name, const RouterConfig& config,
               unsigned link_ports);
  ~RouterModule() override;

 private:
  SC_HAS_PROCESS(RouterModule);
  void on_clock();

  struct State;
  RouterConfig config_;
  unsigned link_ports_;
  std::unique_ptr<State> state_;
};

}  // namespace flitcube
