#pragma once

#include <cstdint>
#include <memory>

#include "models/config/config.h"
#include "models/pins/router_pins.h"

namespace flitcube {

// One router of the C++ model, with the RTL's ports. A flit that is sent to it without a credit is
// a SystemC error of the type "/flitcube/overflow".
class RouterModule final : public RouterPins {
 public:
  // In a fabric, the protocol checker reports overflows.
  enum class Overflows : std::uint8_t { kReported, kLeftToChecker };

  RouterModule(const sc_core::sc_module_name& module_name, const RouterConfig& config,
               unsigned link_ports, Overflows overflows = Overflows::kReported);
  ~RouterModule() override;

  void clock_alone(RouterWires& wires) override;

 private:
  using SC_CURRENT_USER_MODULE = RouterModule;
  void on_clock();
  void check_credits();

  struct State;
  RouterConfig config_;
  unsigned link_ports_;
  Overflows overflows_;
  std::unique_ptr<State> state_;
};

}  // namespace flitcube
