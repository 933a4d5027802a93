#pragma once

#include "models/pins/router_pins.h"

// Between a module's ports and the members of the same names in the plain model that it wraps.
namespace flitcube {

template <typename Model>
void read_inputs(const RouterPins& pins, Model& model) {
  for (std::size_t channel = 0; channel < pins.flit_i.size(); ++channel) {
    const FlitWires& flit = pins.flit_i[channel].read();
    if (flit.valid || model.flit_i[channel].valid) model.flit_i[channel] = flit;
    model.credit_i[channel] = pins.credit_i[channel].read();
  }
}

template <typename Model>
void write_outputs(const Model& model, RouterPins& pins) {
  for (std::size_t channel = 0; channel < pins.flit_o.size(); ++channel) {
    const FlitWires& flit = model.flit_o[channel];
    if (flit.valid || pins.flit_o[channel].read().valid) pins.flit_o[channel].write(flit);
    pins.credit_o[channel].write(model.credit_o[channel]);
  }
}

}  // namespace flitcube
