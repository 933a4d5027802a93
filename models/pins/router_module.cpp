#include "models/pins/router_module.h"

#include <vector>

#include "models/pins/lane_wires.h"
#include "models/router/routers.h"

namespace flitcube {

// The output channels come first among the lanes, then the inputs.
struct RouterModule::State {
  State(const RouterConfig& config, unsigned link_ports, unsigned channels)
      : lanes(config, 2 * channels), routers(config, link_ports, channels, lanes), acks(channels) {
    for (unsigned channel = 0; channel < channels; ++channel) {
      const LaneId output = channel * config.vcs;
      const LaneId input = (channels + channel) * config.vcs;
      lanes.wire(output, {.flit_delay = config.stages});
      lanes.wire(input, {Reader::kRouter, 0, channel, 1, 1});
      outputs.emplace_back(lanes, output, config);
      inputs.emplace_back(lanes, input);
    }
  }

  void pass_back(unsigned output, std::uint8_t ack) {
    for (unsigned vc = 0; ack != 0 && vc < lanes.vcs(); ++vc) {
      const LaneId holder = lanes[output * lanes.vcs() + vc].held_by;
      if ((ack >> vc & 1) == 0 || holder == kNoLane) continue;
      acks[lanes[holder].input] |= 1U << lanes[holder].vc;
    }
  }

  Lanes lanes;
  Routers routers;
  std::vector<LanesToWires> outputs;
  std::vector<WiresToLanes> inputs;
  std::vector<std::uint8_t> acks;
};

RouterModule::RouterModule(const sc_core::sc_module_name& module_name, const RouterConfig& config,
                           unsigned link_ports)
    : RouterPins(module_name, link_ports + config.local_channels(link_ports)),
      config_(config),
      link_ports_(link_ports),
      state_(std::make_unique<State>(config, link_ports, flit_i.size())) {
  SC_METHOD(on_clock);
  sensitive << clk_i.pos();
  dont_initialize();
}

RouterModule::~RouterModule() = default;

// The edge ends the tick whose inputs are on the wires, and shows the outputs of the next.
void RouterModule::on_clock() {
  const auto channels = static_cast<unsigned>(flit_i.size());
  if (!rst_ni.read()) {
    state_ = std::make_unique<State>(config_, link_ports_, channels);
  } else {
    const Tick now = state_->lanes.now();
    for (unsigned channel = 0; channel < channels; ++channel) {
      const CreditWires& back = credit_i[channel].read();
      state_->inputs[channel].take_flit(flit_i[channel].read(), now);
      state_->outputs[channel].take_credits(back.credit, now + 1);
      if (config_.switching == Switching::kCircuit) state_->pass_back(channel, back.ack);
    }
    state_->routers.step(now + 1);
    state_->lanes.advance();
  }
  for (unsigned channel = 0; channel < channels; ++channel) {
    CreditWires back = state_->inputs[channel].drive(state_->lanes.now());
    back.ack = std::exchange(state_->acks[channel], 0);
    credit_o[channel].write(back);
    const FlitWires flit = state_->outputs[channel].drive(state_->lanes.now());
    if (flit.valid || flit_o[channel].read().valid) flit_o[channel].write(flit);
  }
}

}  // namespace flitcube
