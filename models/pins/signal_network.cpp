#include "models/pins/signal_network.h"

#include <fmt/format.h>

#include "sw/base/input_error.h"

// SystemC's library does not link without one. A program's own takes its place.
extern "C" [[gnu::weak]] int sc_main(int /*argc*/, char** /*argv*/) { return 1; }

namespace flitcube {
namespace {

// Half a gigabyte of signals and modules, all of which run in every cycle.
constexpr NodeId kMaxSignalNodes = 4096;

const NetworkContext& within_node_limit(const NetworkContext& context) {
  if (context.topology.node_count() <= kMaxSignalNodes) return context;
  throw InputError(fmt::format("the pins, rtl and cosim engines take up to {} nodes; use fast",
                               kMaxSignalNodes));
}

}  // namespace

SignalNetwork::SignalNetwork(const NetworkContext& context, RouterSourceMaker make_source)
    : WatchedNetwork(within_node_limit(context)),
      context_(context),
      source_(make_source(context)),
      netlist_(std::make_unique<Netlist>("fabric", context.topology, context.config,
                                         context.options.fault, broken_links(), *source_)) {}

void SignalNetwork::start_waveform() {
  if (context_.options.vcd.empty()) return;
  const std::vector<bool> chosen = chosen_nodes(context_.options.vcd_nodes, netlist_->nodes());
  waveform_ = std::make_unique<Waveform>(context_.options, context_.config.router,
                                         context_.topology.port_count());
  for (NodeId node = 0; node < chosen.size(); ++node) {
    if (!chosen[node] || !netlist_->has_router(node)) continue;
    waveform_->add(fmt::format("node{}", node), netlist_->router(node));
    if (const RouterPins* rtl = source_->shadow(node)) {
      waveform_->add(fmt::format("node{}_rtl", node), *rtl);
    }
  }
  waveform_->sample(0);
}

void SignalNetwork::drive_interfaces() {
  for (NodeId node = 0; node < netlist_->nodes(); ++node) netlist_->interface(node).drive();
}

void SignalNetwork::before_edge(Cycle cycle) {
  for (NodeId node = 0; node < netlist_->nodes(); ++node) {
    if (!netlist_->has_router(node)) continue;
    const RouterPins& pins = netlist_->router(node);
    for (unsigned channel = 0; channel < pins.flit_i.size(); ++channel) {
      monitor().on_inputs(node, channel, pins.flit_i[channel].read(), pins.credit_i[channel].read(),
                          cycle);
    }
  }
  if (waveform_) waveform_->sample(cycle);
}

void SignalNetwork::after_edge(Cycle cycle) {
  if (waveform_) waveform_->sample(cycle + 1);
  if ((mismatch_ = source_->compare(cycle + 1))) {
    context_.errors.push_back(fmt::format(
        "model and RTL differ in cycle {} at node {}, port {}, field {}: model {}, RTL {}",
        mismatch_->cycle, mismatch_->node, mismatch_->port, mismatch_->field, mismatch_->model,
        mismatch_->rtl));
    return;
  }
  for (NodeId node = 0; node < netlist_->nodes(); ++node) {
    if (!netlist_->has_router(node)) continue;
    const RouterPins& pins = netlist_->router(node);
    for (unsigned channel = 0; channel < pins.flit_o.size(); ++channel) {
      monitor().on_outputs(node, channel, pins.flit_o[channel].read(),
                           pins.credit_o[channel].read(), cycle);
    }
  }
}

}  // namespace flitcube
