#pragma once

#include <systemc>

#include "models/pins/wires.h"

namespace flitcube {

// The ports of a router, be it the model or the RTL. Each vector has one element a channel: the
// links, then the local channels. Every output is a register on the rising edge of `clk_i`.
class RouterPins : public sc_core::sc_module {
 public:
  RouterPins(const sc_core::sc_module_name& module_name, unsigned channels)
      : sc_module(module_name),
        flit_i("flit_i", channels),
        credit_o("credit_o", channels),
        flit_o("flit_o", channels),
        credit_i("credit_i", channels) {}

  // For the library's audit, between calls of sc_start(): an edge on `wires` and not on the ports.
  virtual void clock_alone(RouterWires& /*wires*/) {}

  sc_core::sc_in<bool> clk_i{"clk_i"};
  // Synchronous and active low; one edge is enough.
  sc_core::sc_in<bool> rst_ni{"rst_ni"};
  sc_core::sc_vector<sc_core::sc_in<FlitWires>> flit_i;
  sc_core::sc_vector<sc_core::sc_out<CreditWires>> credit_o;
  sc_core::sc_vector<sc_core::sc_out<FlitWires>> flit_o;
  sc_core::sc_vector<sc_core::sc_in<CreditWires>> credit_i;
};

}  // namespace flitcube
