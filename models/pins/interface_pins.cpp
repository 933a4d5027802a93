#include "models/pins/interface_pins.h"

#include <bit>
#include <utility>

namespace flitcube {

// The router's input register is the last of the cycles on the way in, for flits and credits alike.
InterfacePins::InterfacePins(const NetworkContext& context, const std::vector<NodeSignals>& signals)
    : context_(context) {
  const ChannelMap& channels = context.channels;
  const NodeConfig& delays = context.config.node;
  for (NodeId node = 0; node < channels.nodes(); ++node) {
    for (unsigned local = 0; local < channels.locals(); ++local) {
      const LaneId injection = channels.injection(node, local);
      const LaneId ejection = channels.ejection(node, local);
      context.lanes.wire(injection, {.flit_delay = delays.inject_cycles - 1});
      context.lanes.wire(
          ejection, {Reader::kInterface, node, 0, delays.eject_cycles, delays.eject_cycles - 1});
      locals_.push_back({signals[node][channels.links() + local],
                         injection,
                         {context.lanes, injection, context.config.router},
                         {context.lanes, ejection}});
    }
  }
  acks_now_.resize(locals_.size());
}

void InterfacePins::drive(const std::vector<CircuitEvent>& probes) {
  const ChannelMap& channels = context_.channels;
  for (const CircuitEvent probe : probes) {
    const Channel output = channels.writer(probe.lane);
    acks_.push_back({ticks_ + context_.config.node.eject_cycles - 1,
                     std::size_t{output.node} * channels.locals() + output.port - channels.links(),
                     context_.lanes[probe.lane].vc});
  }
  for (; !acks_.empty() && acks_.front().due == ticks_; acks_.pop_front()) {
    acks_now_[acks_.front().local] |= 1U << acks_.front().vc;
  }
  ++ticks_;

  const Tick now = context_.lanes.now();
  for (std::size_t index = 0; index < locals_.size(); ++index) {
    Local& local = locals_[index];
    const FlitWires flit = local.injection.drive(now);
    if (flit.valid || local.signals.flit_i->read().valid) local.signals.flit_i->write(flit);
    local.signals.credit_i->write(
        {.credit = local.ejection.drive(now).credit, .ack = std::exchange(acks_now_[index], 0)});
  }
}

void InterfacePins::sample(std::vector<CircuitEvent>& acknowledgements) {
  const Tick next = context_.lanes.now() + 1;
  const Tick at_interface = next + context_.config.node.inject_cycles;
  for (Local& local : locals_) {
    local.ejection.take_flit(local.signals.flit_o->read(), next);
    const CreditWires& back = local.signals.credit_o->read();
    local.injection.take_credits(back.credit, at_interface);
    for (unsigned left = back.ack; left != 0; left &= left - 1) {
      acknowledgements.push_back({local.injection_channel + std::countr_zero(left), at_interface});
    }
  }
}

}  // namespace flitcube
