#include "models/pins/router_module.h"

#include <fmt/format.h>

#include "models/monitor/violation.h"
#include "models/router/router.h"

namespace flitcube {

// Keeps the plain router's insides out of the public header.
struct RouterModule::State : Router {
  State(const RouterConfig& config, unsigned links)
      : Router(config, links), uncredited(flit_i.size() * config.all_vcs()) {}

  // By input, then by virtual channel.
  std::vector<unsigned> uncredited;
};

RouterModule::RouterModule(const sc_core::sc_module_name& module_name, const RouterConfig& config,
                           unsigned link_ports, Overflows overflows)
    : RouterPins(module_name, link_ports + config.local_channels(link_ports)),
      config_(config),
      link_ports_(link_ports),
      overflows_(overflows),
      state_(std::make_unique<State>(config, link_ports)) {
  SC_METHOD(on_clock);
  sensitive << clk_i.pos();
  dont_initialize();
}

RouterModule::~RouterModule() = default;

void RouterModule::on_clock() {
  if (rst_ni.read()) {
    for (std::size_t channel = 0; channel < flit_i.size(); ++channel) {
      const FlitWires& flit = flit_i[channel].read();
      if (flit.valid || state_->flit_i[channel].valid) state_->flit_i[channel] = flit;
      state_->credit_i[channel] = credit_i[channel].read();
    }
    if (overflows_ == Overflows::kReported) check_credits();
    state_->clock();
  } else {
    state_ = std::make_unique<State>(config_, link_ports_);
  }
  for (std::size_t channel = 0; channel < flit_o.size(); ++channel) {
    const FlitWires& flit = state_->flit_o[channel];
    if (flit.valid || flit_o[channel].read().valid) flit_o[channel].write(flit);
    credit_o[channel].write(state_->credit_o[channel]);
  }
}

void RouterModule::check_credits() {
  for (unsigned index = 0; index < state_->uncredited.size(); ++index) {
    const unsigned channel = index / config_.all_vcs();
    const unsigned vc = index % config_.all_vcs();
    unsigned& flits = state_->uncredited[index];
    if (has_vc(state_->credit_o[channel].credit, vc) && flits > 0) --flits;
    if (!state_->flit_i[channel].valid || state_->flit_i[channel].vc != vc) continue;
    if (flits < config_.buffer_flits) {
      ++flits;
      continue;
    }
    const std::string text =
        fmt::format("{}, {}: a flit is sent to virtual channel {} without a credit", name(),
                    port_name(Side::kInput, channel, link_ports_), vc);
    SC_REPORT_ERROR("/flitcube/overflow", text.c_str());
  }
}

void RouterModule::clock_alone(RouterWires& wires) { clock_with(wires, *state_); }

}  // namespace flitcube
