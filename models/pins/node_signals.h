#pragma once

#include <memory>
#include <systemc>
#include <vector>

#include "models/pins/router_pins.h"

namespace flitcube {

// The signals at one channel of a router, named as the router's ports are.
struct ChannelSignals {
  sc_core::sc_signal<FlitWires>* flit_i = nullptr;
  sc_core::sc_signal<CreditWires>* credit_o = nullptr;
  sc_core::sc_signal<FlitWires>* flit_o = nullptr;
  sc_core::sc_signal<CreditWires>* credit_i = nullptr;
};

// The links, then the local channels.
using NodeSignals = std::vector<ChannelSignals>;

}  // namespace flitcube
