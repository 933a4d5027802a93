#pragma once

#include <deque>
#include <optional>
#include <systemc>

#include "models/config/config.h"
#include "models/fabric/fabric_options.h"
#include "models/pins/wires.h"

namespace flitcube {

// One direction of a link that is more than a wire: it has registers, or a planted fault. It acts
// on the falling edge, so that a way with no register still takes no cycle.
class LinkModule final : public sc_core::sc_module {
 public:
  LinkModule(const sc_core::sc_module_name& module_name, const LinkConfig& config,
             std::optional<Fault> fault);

  sc_core::sc_in<bool> clk_i{"clk_i"};
  sc_core::sc_in<FlitWires> flit_i{"flit_i"};
  sc_core::sc_out<FlitWires> flit_o{"flit_o"};
  sc_core::sc_in<CreditWires> credit_i{"credit_i"};
  sc_core::sc_out<CreditWires> credit_o{"credit_o"};

 private:
  SC_HAS_PROCESS(LinkModule);
  void on_clock();
  void accept(FlitWires flit);
  bool strikes(bool credit);

  std::size_t registers_;
  std::deque<FlitWires> flits_;
  std::deque<std::uint8_t> credits_;
  std::deque<std::uint8_t> acks_;
  std::optional<Fault> fault_;
  std::uint64_t passed_ = 0;
};

}  // namespace flitcube
