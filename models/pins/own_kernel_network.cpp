#include "models/pins/own_kernel_network.h"

#include <fmt/format.h>

#include <string>

#include "models/pins/kernel.h"

namespace flitcube {
namespace {

// Made and destroyed with its kernel current.
struct ClockAndReset {
  sc_core::sc_signal<bool> clock{"clk"};
  sc_core::sc_signal<bool> reset_n{"rst_n"};
  // A cycle lasts 1 ns, whatever clock.mhz says, and ends with the rising edge.
  const sc_core::sc_time half_period{500, sc_core::SC_PS};
};

// A base, so that the kernel is there before the netlist, and current until that is built.
struct KernelOwner {
  Kernel kernel;
  std::optional<Kernel::Scope> scope{kernel};
  ClockAndReset signals;
};

class OwnKernelNetwork final : private KernelOwner, public SignalNetwork {
 public:
  OwnKernelNetwork(const NetworkContext& context, RouterSourceMaker make_source)
      : SignalNetwork(context, make_source), errors_(context.errors) {
    netlist().clk_i(signals.clock);
    netlist().rst_ni(signals.reset_n);
    half_cycle(false);
    half_cycle(true);
    signals.reset_n.write(true);
    if (context.config.engine != Engine::kRtl && context.config.engine != Engine::kCosim)
      watch_while_clocking();
    start_waveform();
    scope.reset();
  }

  ~OwnKernelNetwork() override { scope.emplace(kernel); }

  void idle(Cycle cycles) override {
    if (cycles == 0 || !stopped_by_.empty()) return;
    const Kernel::Scope current(kernel);
    sc_core::sc_start(sc_core::sc_time::from_value(2 * cycles * signals.half_period.value()));
  }

  void audit(Cycle now) override {
    const Kernel::Scope current(kernel);
    try {
      SignalNetwork::audit(now);
    } catch (const sc_core::sc_report& report) {
      errors_.push_back(fmt::format("a router stopped its audit: {}", report.get_msg()));
    }
  }

 private:
  void end_cycle(Cycle cycle) override {
    const Kernel::Scope current(kernel);
    drive_interfaces();
    half_cycle(false);
    before_edge(cycle);
    half_cycle(true);
    if (stopped_by_.empty()) return after_edge(cycle);
    errors_.push_back(
        fmt::format("a router stopped the simulation in cycle {}: {}", cycle, stopped_by_));
  }

  void half_cycle(bool level) {
    signals.clock.write(level);
    if (!stopped_by_.empty()) return;
    try {
      sc_core::sc_start(signals.half_period);
    } catch (const sc_core::sc_report& report) {
      stopped_by_ = report.get_msg();
    }
  }

  std::vector<std::string>& errors_;
  // A failed assertion in a designer's RTL, say.
  std::string stopped_by_;
};

}  // namespace

std::unique_ptr<Network> make_own_kernel_network(const NetworkContext& context,
                                                 RouterSourceMaker make_source) {
  return std::make_unique<OwnKernelNetwork>(context, make_source);
}

}  // namespace flitcube
