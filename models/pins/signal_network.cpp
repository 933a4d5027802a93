#include "models/pins/signal_network.h"

#include <fmt/core.h>

#include "models/pins/interface_pins.h"
#include "models/pins/kernel.h"
#include "models/pins/make_router_source.h"
#include "models/pins/netlist.h"
#include "models/pins/pin_monitor.h"
#include "models/pins/waveform.h"
#include "sw/base/input_error.h"

// SystemC's library does not link without one. A program's own takes its place.
extern "C" [[gnu::weak]] int sc_main(int /*argc*/, char** /*argv*/) { return 1; }

namespace flitcube {
namespace {

// Half a gigabyte of signals and modules, all of which run in every cycle.
constexpr NodeId kMaxSignalNodes = 4096;

// Everything that must be built, run and destroyed with its kernel current.
struct Design {
  Design(const NetworkContext& context, const FabricOptions& options)
      : source(make_router_source(context.topology, context.config, options)),
        netlist("fabric", context, options.fault, *source),
        interfaces(context, netlist.signals()),
        monitor(context, netlist.signals()) {}

  // A cycle lasts 1 ns, whatever clock.mhz says, and ends with the rising edge.
  void half_cycle(bool level) {
    netlist.clk.write(level);
    if (!stopped_by.empty()) return;
    try {
      sc_core::sc_start(half_period);
    } catch (const sc_core::sc_report& report) {
      stopped_by = report.get_msg();
    }
  }

  const sc_core::sc_time half_period{500, sc_core::SC_PS};
  // A failed assertion in a designer's RTL, say.
  std::string stopped_by;
  std::unique_ptr<RouterSource> source;
  Netlist netlist;
  InterfacePins interfaces;
  PinMonitor monitor;
};

// The ports must be bound, as they are once the kernel has started.
std::unique_ptr<Waveform> start_waveform(const NetworkContext& context,
                                         const FabricOptions& options, const Design& design) {
  const std::vector<bool> chosen = chosen_nodes(options.vcd_nodes, context.channels.nodes());
  auto waveform =
      std::make_unique<Waveform>(options, context.config.router, context.channels.links());
  for (NodeId node = 0; node < chosen.size(); ++node) {
    if (!chosen[node]) continue;
    waveform->add(fmt::format("node{}", node), design.netlist.router(node));
    if (const RouterPins* rtl = design.source->shadow(node))
      waveform->add(fmt::format("node{}_rtl", node), *rtl);
  }
  waveform->sample(0);
  return waveform;
}

class SignalNetwork final : public Network {
 public:
  SignalNetwork(const NetworkContext& context, const FabricOptions& options)
      : errors_(context.errors) {
    const Kernel::Scope scope(kernel_);
    // Held here until nothing can throw, since it must go while its kernel is current.
    auto design = std::make_unique<Design>(context, options);
    design->half_cycle(false);
    design->half_cycle(true);
    design->netlist.rst_n.write(true);
    if (!options.vcd.empty()) waveform_ = start_waveform(context, options, *design);
    design_ = std::move(design);
  }

  ~SignalNetwork() override {
    const Kernel::Scope scope(kernel_);
    design_.reset();
  }

  void step(Tick /*horizon*/, Cycle cycle, const std::vector<CircuitEvent>& probes,
            std::vector<CircuitEvent>& acknowledgements) override {
    const Kernel::Scope scope(kernel_);
    design_->interfaces.drive(probes);
    design_->half_cycle(false);
    design_->monitor.sample_inputs();
    if (waveform_) waveform_->sample(cycle);
    design_->half_cycle(true);
    if (waveform_) waveform_->sample(cycle + 1);
    if (!design_->stopped_by.empty()) {
      errors_.push_back(fmt::format("a router stopped the simulation in cycle {}: {}", cycle,
                                    design_->stopped_by));
      return;
    }
    if ((mismatch_ = design_->source->compare(cycle + 1))) {
      errors_.push_back(fmt::format(
          "model and RTL differ in cycle {} at node {}, port {}, field {}: model {}, RTL {}",
          mismatch_->cycle, mismatch_->node, mismatch_->port, mismatch_->field, mismatch_->model,
          mismatch_->rtl));
      return;
    }
    design_->monitor.sample_outputs(cycle);
    design_->interfaces.sample(acknowledgements);
  }

  void idle(Cycle cycles) override {
    if (cycles == 0 || !design_->stopped_by.empty()) return;
    const Kernel::Scope scope(kernel_);
    sc_core::sc_start(sc_core::sc_time::from_value(2 * cycles * design_->half_period.value()));
  }

  Counters counters() const override { return design_->monitor.counters(); }
  std::uint64_t flits_sent(Channel channel) const override {
    return design_->monitor.flits_sent(channel);
  }
  Census census() const override { return design_->monitor.census(); }
  std::vector<Wait> waits() const override { return design_->monitor.waits(); }
  std::optional<Mismatch> mismatch() const override { return mismatch_; }

 private:
  std::vector<std::string>& errors_;
  Kernel kernel_;
  std::unique_ptr<Design> design_;
  std::unique_ptr<Waveform> waveform_;
  std::optional<Mismatch> mismatch_;
};

}  // namespace

std::unique_ptr<Network> make_signal_network(const NetworkContext& context,
                                             const FabricOptions& options) {
  if (context.channels.nodes() > kMaxSignalNodes) {
    throw InputError(fmt::format("the pins, rtl and cosim engines take up to {} nodes; use fast",
                                 kMaxSignalNodes));
  }
  return std::make_unique<SignalNetwork>(context, options);
}

}  // namespace flitcube
