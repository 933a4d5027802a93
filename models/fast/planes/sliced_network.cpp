#include "models/fast/planes/sliced_network.h"

#include "models/config/link_timing.h"
#include "models/config/timing.h"

namespace flitcube::sliced {

SlicedNetwork::SlicedNetwork(const NetworkContext& context, const Slicing& slicing)
    : parts_(context),
      logic_(slicing.make_logic(parts_)),
      settle_ticks_(settle_cycles(with_longest_link(context.config, context.topology))) {
  // A trace needs every flit, stalls and deaths go by the cycle, and packets that fit a buffer are
  // too short for a period.
  if (context.config.skip && context.tracer == nullptr && !parts_.sinks.can_stall() &&
      !parts_.dying_links.any() && !context.config.router.buffers_whole_packets()) {
    skipper_.emplace(parts_, parts_.ledger, parts_.energy.get(), parts_.sources, parts_.sinks,
                     parts_.payloads, settle_ticks_);
  }
}

void SlicedNetwork::receive(Cycle now, Cycle /*until*/) {
  parts_.clock.cycle = now;
  logic_->receive();
  parts_.sinks.announce_arrivals();
}

void SlicedNetwork::send(Cycle /*now*/, Cycle /*until*/) {
  using Single = Links::Single;
  logic_->send();
  if (parts_.energy) parts_.energy->end_cycle();
  DyingLinks& dying = parts_.dying_links;
  if (dying.any()) dying.forward();
  parts_.links.take_singles([&](const Single& single) {
    const bool meets_breaker = single.kind != Single::Kind::kFlit &&
                               dying.dies(single.node, parts_.shape.facts[single.lane].channel);
    meets_breaker ? dying.on_answer(single) : take(single);
  });
  if (dying.any()) dying.back([this](const Single& answer) { take(answer); });
  ++parts_.clock.tick;
}

void SlicedNetwork::take(const Links::Single& single) {
  switch (single.kind) {
    case Links::Single::Kind::kFlit:
      parts_.planes.input(single.node, single.lane).set(kArrived);
      return parts_.planes.wake(single.node, single.lane, &Wakeful::inputs);
    case Links::Single::Kind::kCredit:
      parts_.planes.output(single.node, single.lane).set(kRefunded);
      return parts_.planes.wake(single.node, single.lane, &Wakeful::outputs);
    case Links::Single::Kind::kAck:
      return parts_.heads.acknowledge(single.node, single.lane);
  }
}

Cycle SlicedNetwork::skip(Cycle most) {
  return skipper_ && parts_.sources.has_streams() ? skipper_->try_skip(most) : 0;
}

std::uint64_t SlicedNetwork::flits_sent(Channel channel) const {
  const bool is_plug = channel.port == 0 && !parts_.context.topology.has_router(channel.node);
  return parts_.ledger.flits_sent(channel.node,
                                  is_plug ? parts_.shape.router_channels : channel.port);
}

Activity SlicedNetwork::activity() const {
  Activity activity = parts_.ledger.activity();
  if (parts_.energy) parts_.energy->counter().add_to(activity);
  return activity;
}

std::vector<Wait> SlicedNetwork::waits() const {
  const PlaneShape& shape = parts_.shape;
  std::vector<Wait> result;
  parts_.context.wiring().for_each_wire([&](const Wire& wire) {
    for (std::uint8_t vc = 0; wire.is_hop() && vc < shape.all_vcs; ++vc) {
      const unsigned lane = wire.to.channel * shape.all_vcs + vc;
      const NodeBits input = parts_.planes.input(wire.to.node, lane);
      if (!input[kKnown]) continue;
      const ParcelQueue& queue = parts_.parcels.queue(wire.to.node, lane);
      Hop hop{static_cast<Port>(queue.port), static_cast<VcClass>(queue.vc_class)};
      if (input[kAdaptive] && input[kConnected]) {
        hop = {static_cast<Port>(shape.facts[queue.output_lane].channel)};
      }
      if (hop.port >= shape.links) continue;
      result.push_back({wire.link.value(), vc, {wire.to.node, hop.port}, hop.vc_class});
    }
  });
  return result;
}

}  // namespace flitcube::sliced
