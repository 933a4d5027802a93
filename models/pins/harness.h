#pragma once

#include <vector>

#include "models/pins/wire_signal.h"

namespace flitcube {

// The signals to which one module's ports are bound, and which of them are live.
struct Harness {
  struct Signals {
    WireSignal<FlitWires>* flit_i = nullptr;
    WireSignal<CreditWires>* credit_o = nullptr;
    WireSignal<FlitWires>* flit_o = nullptr;
    WireSignal<CreditWires>* credit_i = nullptr;
  };

  std::vector<Signals> channels;
  WireSet inputs;
  WireSet outputs;

  // These are for a plain model, which has members named as the ports are. Its inputs are silent
  // except from sample() to release().
  template <typename Model>
  void sample(Model& model) const {
    for (const unsigned at : inputs.flits) channels[at].flit_i->read_into(model.flit_i[at]);
    for (const unsigned at : inputs.credits) channels[at].credit_i->read_into(model.credit_i[at]);
  }

  template <typename Model>
  void release(Model& model) const {
    for (const unsigned at : inputs.flits) channels[at].flit_i->clear(model.flit_i[at]);
    for (const unsigned at : inputs.credits) model.credit_i[at] = {};
  }

  template <typename Model>
  void drive(const Model& model, const WireSet& changed) {
    for (const unsigned at : changed.flits) channels[at].flit_o->write(model.flit_o[at]);
    for (const unsigned at : changed.credits) channels[at].credit_o->write(model.credit_o[at]);
  }
};

}  // namespace flitcube
