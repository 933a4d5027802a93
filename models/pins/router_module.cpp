#include "models/pins/router_module.h"

#include "models/pins/plain_pins.h"
#include "models/router/router.h"

namespace flitcube {

// Keeps the plain router's insides out of the public header.
struct RouterModule::State : Router {
  using Router::Router;
};

RouterModule::RouterModule(const sc_core::sc_module_name& module_name, const RouterConfig& config,
                           unsigned link_ports)
    : RouterPins(module_name, link_ports + config.local_channels(link_ports)),
      config_(config),
      link_ports_(link_ports),
      state_(std::make_unique<State>(config, link_ports)) {
  SC_METHOD(on_clock);
  sensitive << clk_i.pos();
  dont_initialize();
}

RouterModule::~RouterModule() = default;

void RouterModule::on_clock() {
  if (rst_ni.read()) {
    read_inputs(*this, *state_);
    state_->clock();
  } else {
    state_ = std::make_unique<State>(config_, link_ports_);
  }
  write_outputs(*state_, *this);
}

}  // namespace flitcube
