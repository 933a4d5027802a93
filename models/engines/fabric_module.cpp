#include "models/engines/fabric_module.h"

#include "models/engines/engines.h"
#include "models/pins/signal_network.h"
#include "sw/base/input_error.h"

namespace flitcube {
namespace {

Config on_signals(Config config) {
  if (config.engine == Engine::kFast) config.engine = Engine::kPins;
  return config;
}

}  // namespace

// The edges come from outside, so a cycle's steps are spread over the module's two processes.
class FabricModule::ClockedNetwork final : public SignalNetwork {
 public:
  explicit ClockedNetwork(const NetworkContext& context)
      : SignalNetwork(context, make_router_source) {}

  using SignalNetwork::after_edge;
  using SignalNetwork::before_edge;
  using SignalNetwork::start_waveform;

  void receive(Cycle now, Cycle until) override {
    if (!is_clocked) throw InputError("a FabricModule runs on its clock; call wait_for_end()");
    SignalNetwork::receive(now, until);
  }

  void audit(Cycle /*now*/) override {
    throw InputError("a FabricModule's routers stay on its clock, and cannot be audited");
  }

  bool is_clocked = false;

 private:
  void end_cycle(Cycle /*cycle*/) override { drive_interfaces(); }
};

FabricModule::FabricModule(const sc_core::sc_module_name& module_name, const Topology& topology,
                           const Config& config, const FabricOptions& options)
    : sc_module(module_name),
      fabric_(topology, on_signals(config), options, {[this](const NetworkContext& context) {
                auto network = std::make_unique<ClockedNetwork>(context);
                network_ = network.get();
                return network;
              }}) {
  network_->netlist().clk_i(clk_i);
  network_->netlist().rst_ni(reset_n_);
  SC_METHOD(on_rising_edge);
  sensitive << clk_i.pos();
  dont_initialize();
  SC_METHOD(on_falling_edge);
  sensitive << clk_i.neg();
  dont_initialize();
}

FabricModule::~FabricModule() = default;

const RouterPins& FabricModule::router(NodeId node) const {
  if (node >= fabric_.topology().node_count()) {
    throw InputError("the network has no node " + std::to_string(node));
  }
  if (!fabric_.topology().has_router(node)) {
    throw InputError("node " + std::to_string(node) + " has no router of its own");
  }
  return network_->netlist().router(node);
}

RunEnd FabricModule::wait_for_end() {
  if (end_ != RunEnd::kFailed) sc_core::wait(ended_);
  return end_;
}

void FabricModule::on_rising_edge() {
  if (reset_n_.read() && end_ != RunEnd::kFailed) network_->before_edge(fabric_.now() - 1);
  reset_n_.write(end_ != RunEnd::kFailed);
}

void FabricModule::on_falling_edge() {
  if (!reset_n_.read() || end_ == RunEnd::kFailed) return;
  const Cycle cycle = fabric_.now();
  if (cycle == 0) {
    network_->start_waveform();
  } else {
    network_->after_edge(cycle - 1);
  }
  network_->is_clocked = true;
  end_ = fabric_.run(cycle + 1);
  // An idle fabric would let its own clock stand still.
  if (end_ == RunEnd::kIdle && fabric_.now() == cycle) {
    fabric_.wake_at(cycle, clock_keeper_);
    fabric_.run(cycle + 1);
  }
  network_->is_clocked = false;
  if (end_ != RunEnd::kReachedCycle) ended_.notify(sc_core::SC_ZERO_TIME);
}

}  // namespace flitcube
