#pragma once

#include <optional>
#include <systemc>

#include "models/config/link_timing.h"
#include "models/node/link.h"
#include "models/pins/saboteur.h"
#include "models/pins/wires.h"

namespace flitcube {

// One direction of a link that is more than a wire: it has registers, a serializer or a
// fault. It acts on the falling edge, so that a way with no register still takes no cycle.
class LinkModule final : public sc_core::sc_module {
 public:
  LinkModule(const sc_core::sc_module_name& module_name, const LinkTiming& timing,
             std::optional<Fault> fault, const std::optional<LinkBreaker>& breaker)
      : sc_module(module_name),
        link_(timing.wire, timing.cycles_per_flit, breaker),
        saboteur_(fault) {
    SC_METHOD(on_clock);
    sensitive << clk_i.neg();
    dont_initialize();
  }

  sc_core::sc_in<bool> clk_i{"clk_i"};
  sc_core::sc_in<FlitWires> flit_i{"flit_i"};
  sc_core::sc_out<FlitWires> flit_o{"flit_o"};
  sc_core::sc_in<CreditWires> credit_i{"credit_i"};
  sc_core::sc_out<CreditWires> credit_o{"credit_o"};

 private:
  using SC_CURRENT_USER_MODULE = LinkModule;
  void on_clock() {
    flit_o.write(link_.forward(saboteur_.forward(flit_i.read())));
    credit_o.write(link_.back(saboteur_.back(credit_i.read())));
  }

  LinkPipeline link_;
  Saboteur saboteur_;
};

}  // namespace flitcube
