#pragma once

#include <optional>

#include "models/fabric/observations.h"
#include "models/pins/router_module.h"
#include "models/rtl/rtl_router.h"

namespace flitcube {

// The model and the RTL on the same inputs. The model drives the outputs.
class LockstepRouter final : public RouterPins {
 public:
  LockstepRouter(const sc_core::sc_module_name& module_name, const RtlLibrary& library);

  const RouterPins& rtl() const { return rtl_; }
  void clock_alone(RouterWires& wires) override { rtl_.clock_alone(wires); }

  // The first output that differs now, less its cycle and node.
  std::optional<Mismatch> difference() const;

 private:
  unsigned link_ports_;
  RouterModule model_;
  RtlRouter rtl_;
  sc_core::sc_vector<sc_core::sc_signal<FlitWires>> rtl_flits_;
  sc_core::sc_vector<sc_core::sc_signal<CreditWires>> rtl_credits_;
};

}  // namespace flitcube
