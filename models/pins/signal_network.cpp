#include "models/pins/signal_network.h"

#include <fmt/format.h>

#include "sw/base/input_error.h"

// SystemC's library does not link without one. A program's own takes its place.
extern "C" [[gnu::weak]] int sc_main(int /*argc*/, char** /*argv*/) { return 1; }

namespace flitcube {
namespace {

// Over half a gigabyte of signals and modules.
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
      netlist_(std::make_unique<Netlist>("fabric", context.wiring(), context.config,
                                         context.options.fault, broken_links(), *source_,
                                         awake_interfaces())) {}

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

void SignalNetwork::before_edge(Cycle cycle) {
  cycle_ = cycle;
  if (!watches_while_clocking_) {
    ClockDomain& routers = netlist_->routers();
    routers.awake().for_each([&](NodeId node) { watch_inputs(node, routers[node], cycle); });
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
  if (watches_while_clocking_) return;
  ClockDomain& routers = netlist_->routers();
  routers.awake().for_each([&](NodeId node) { watch_outputs(node, routers[node], cycle); });
}

// Silent wires are not even read.
void SignalNetwork::watch_inputs(NodeId node, const ClockDomain::Member& router, Cycle cycle) {
  const WireSet& live = router.inputs;
  for (const unsigned channel : live.flits | live.credits) {
    monitor().on_inputs(node, channel,
                        live.flits.contains(channel) ? router.wires->flit_i[channel] : kNoFlit,
                        router.wires->credit_i[channel], cycle);
  }
}

void SignalNetwork::watch_outputs(NodeId node, ClockDomain::Member& router, Cycle cycle) {
  const WireSet& set = router.outputs;
  for (const unsigned channel : set.flits | set.credits) {
    monitor().on_outputs(node, channel,
                         set.flits.contains(channel) ? router.wires->flit_o[channel] : kNoFlit,
                         router.wires->credit_o[channel], cycle);
  }
  monitor().end_edge(node, cycle);
  // A router that has lost a flit takes itself for idle.
  router.is_kept_awake = monitor().expects_more(node);
}

void SignalNetwork::watch_while_clocking() {
  watches_while_clocking_ = true;
  netlist_->clock_routers = [this] { clock_and_watch(); };
}

[[gnu::flatten]] void SignalNetwork::clock_and_watch() {
  ClockDomain& routers = netlist_->routers();
  routers.for_each_due([&](NodeId node, ClockDomain::Member& router) {
    watch_inputs(node, router, cycle_);
    routers.give_edge(router);
    watch_outputs(node, router, cycle_);
  });
}

}  // namespace flitcube
