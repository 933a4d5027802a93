#include "models/fabric/flat_network.h"

namespace flitcube {

FlatNetwork::FlatNetwork(const NetworkContext& context)
    : context_(context),
      lanes_(context.lanes),
      routers_(context.config.router, context.channels.links(), context.channels.per_node(),
               context.lanes) {
  for (NodeId node = 0; node < context.channels.nodes(); ++node) wire(node);
  if (context.tracer != nullptr) routers_.log_departures(&departures_);
}

// A router's output register adds its stages to a flit's way, and one cycle to a credit's.
void FlatNetwork::wire(NodeId node) {
  const Config& config = context_.config;
  const ChannelMap& channels = context_.channels;
  for (Port port = 0; port < channels.links(); ++port) {
    const auto far = context_.topology.reverse({node, port});
    if (!far) continue;
    lanes_.wire(channels.link({node, port}),
                {Reader::kRouter, far->node, far->port, config.router.stages + config.link.cycles,
                 1 + config.link.cycles + config.link.credit_delay, true});
  }
  for (unsigned local = 0; local < channels.locals(); ++local) {
    lanes_.wire(channels.injection(node, local),
                {Reader::kRouter, node, channels.links() + local, config.node.inject_cycles,
                 1 + config.node.inject_cycles});
    lanes_.wire(channels.ejection(node, local),
                {Reader::kInterface, node, 0, config.router.stages + config.node.eject_cycles,
                 config.node.eject_cycles});
  }
}

void FlatNetwork::step(Tick horizon, Cycle cycle, const std::vector<CircuitEvent>& probes,
                       std::vector<CircuitEvent>& acknowledgements) {
  for (const CircuitEvent probe : probes) acknowledgements.push_back(acknowledgement_of(probe));
  routers_.step(horizon);
  for (const Departure& flit : departures_) {
    context_.tracer->on_flit(context_.channels.writer(flit.lane), lanes_[flit.lane].vc, flit.tag,
                             flit.tail, cycle);
  }
  departures_.clear();
}

// Nothing can delay an acknowledgement, so it walks the held path back in one go.
CircuitEvent FlatNetwork::acknowledgement_of(CircuitEvent probe) const {
  const Config& config = context_.config;
  CircuitEvent ack{lanes_[probe.lane].held_by, probe.tick + config.node.eject_cycles};
  for (; lanes_[ack.lane].is_link; ack.lane = lanes_[ack.lane].held_by) {
    ack.tick += config.link.cycles;
  }
  ack.tick += config.node.inject_cycles;
  return ack;
}

Counters FlatNetwork::counters() const {
  const RouterCounts& counts = routers_.counts();
  return {counts.flit_hops, counts.blocked, counts.starved};
}

std::uint64_t FlatNetwork::flits_sent(Channel channel) const {
  std::uint64_t flits = 0;
  for (unsigned vc = 0; vc < lanes_.vcs(); ++vc) {
    flits += lanes_[context_.channels.link(channel) + vc].written;
  }
  return flits;
}

// A credit is the emptied slot itself here, so none can go missing.
Census FlatNetwork::census() const {
  Census census{.spent_header_flits = routers_.counts().spent_header_flits};
  lanes_.for_each_occupied([&](LaneId id) { census.buffered_flits += lanes_[id].flits(); });
  return census;
}

std::vector<Wait> FlatNetwork::waits() const {
  const ChannelMap& channels = context_.channels;
  std::vector<Wait> result;
  for (LaneId id = 0; id < lanes_.count(); ++id) {
    Lane& lane = lanes_[id];
    if (!lane.is_link || (lane.holds == kNoLane && lane.flits() == 0)) continue;
    const Hop hop =
        lane.holds == kNoLane ? routers_.wanted_by(lane) : Hop{channels.writer(lane.holds).port};
    if (hop.port >= channels.links()) continue;
    result.push_back({channels.writer(id), lane.vc, {lane.node, hop.port}, hop.vc_class});
  }
  return result;
}

}  // namespace flitcube
