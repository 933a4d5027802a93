#include "models/fast/planes/links.h"

#include <algorithm>

#include "models/fast/wire_delays.h"

namespace flitcube::sliced {
namespace {

bool dies(const Wire& wire, const FabricOptions& options) {
  return wire.is_hop() && std::ranges::any_of(options.link_deaths, [&](const LinkDeath& death) {
           return std::minmax(death.a, death.b) == std::minmax(wire.from.node, wire.to.node);
         });
}

}  // namespace

unsigned Links::extra_queues(const NetworkContext& context) {
  unsigned channels = 1;
  if (!context.options.link_deaths.empty()) {
    context.wiring().for_each_wire(
        [&](const Wire& wire) { channels += dies(wire, context.options); });
  }
  return channels * context.config.router.all_vcs();
}

Links::Links(const NetworkContext& context, const PlaneShape& shape, const Parcels& parcels,
             StepClock& clock)
    : flits(shape),
      credits(shape),
      shape_(shape),
      clock_(clock),
      far_queues_(std::size_t{shape.nodes} * shape.channels, parcels.id_of(shape.nodes, 0)) {
  const auto join = [&](const Wire& wire, WireDelays delays) {
    const auto channel_of = [&](Terminal end) {
      return Channel{end.node,
                     static_cast<Port>(end.channel + (end.is_router ? 0 : shape.router_channels))};
    };
    const Channel from = channel_of(wire.from);
    const Channel to = channel_of(wire.to);
    const bool is_narrow = wire.timing.cycles_per_flit > 1;
    const bool is_dying = dies(wire, context.options);
    flits.bundles.add(from, to,
                      {.delay = static_cast<std::uint16_t>(delays.flit),
                       .cycles_per_flit = static_cast<std::uint8_t>(wire.timing.cycles_per_flit),
                       .dies = is_dying,
                       .is_odd = is_narrow || is_dying},
                      wire.is_hop());
    credits.bundles.add(to, from,
                        {.delay = static_cast<std::uint16_t>(delays.credit),
                         .ack_delay = static_cast<std::uint16_t>(delays.ack),
                         .is_odd = is_dying},
                        wire.is_hop());
    QueueId& far = far_queues_[std::size_t{from.node} * shape.channels + from.port];
    if (is_dying) {
      dying_.emplace_back(wire, far += (dying_.size() + 1) * shape.all_vcs);
    } else {
      far = parcels.id_of(to.node, to.port * shape.all_vcs);
    }
    if (is_narrow) last_arrivals_.resize(far_queues_.size());
  };
  context.wiring().for_each_wire(
      [&](const Wire& wire) { join(wire, delays_of(wire, context.config)); });
  for (NodeId node = 0; node < shape.nodes; ++node) {
    const Terminal loop{node, static_cast<Port>(shape.loop() - shape.router_channels), false};
    join({loop, loop}, loop_delays(context.config));
  }
  flits.on_wires.reach(flits.bundles.longest_delay());
  credits.on_wires.reach(credits.bundles.longest_delay());
  constexpr unsigned kSingleTicks = 127;
  singles.reach(kSingleTicks);
}

void Links::send_flit(NodeId node, unsigned channel, unsigned vc, unsigned delay) {
  const unsigned cycles_per_flit = flits.bundles.at(node, channel).course.cycles_per_flit;
  std::uint64_t arrival = clock_.tick + delay;
  if (cycles_per_flit > 1) {
    std::uint64_t& last = last_arrivals_[std::size_t{node} * shape_.channels + channel];
    arrival = last = std::max(arrival, last + cycles_per_flit);
    clock_.busy_until = std::max(clock_.busy_until, arrival - 1);
  }
  const Channel far = flits.bundles.far_end(node, channel);
  add({far.node, static_cast<std::uint16_t>(far.port * shape_.all_vcs + vc)},
      arrival - clock_.tick);
}

void Links::send_back(Single::Kind kind, NodeId node, unsigned lane) {
  const LaneFacts& facts = shape_.facts[lane];
  const Course& course = credits.bundles.at(node, facts.channel).course;
  const Channel far = credits.bundles.far_end(node, facts.channel);
  add({far.node, static_cast<std::uint16_t>(far.port * shape_.all_vcs + facts.vc), kind},
      kind == Single::Kind::kAck ? course.ack_delay : course.delay);
}

void Links::add(Single single, std::uint64_t delay) {
  const std::uint64_t first_leg = std::min<std::uint64_t>(delay, singles.horizon());
  single.late = delay - first_leg;
  singles[clock_.tick + first_leg].add(single);
}

void Links::describe(std::vector<Word>& state) {
  for (WireWay* way : {&flits, &credits}) {
    for (unsigned day = 0; day <= way->on_wires.horizon(); ++day) {
      way->for_each_due(clock_.tick + day, [&](const Shipment& due, const PlaneWords* planes) {
        state.insert(state.end(), {way == &flits ? day : ~day, due.block, due.group, due.rows});
        for (const PlaneWords& plane : std::span(planes, due.rows)) {
          state.insert(state.end(), plane.begin(), plane.end());
        }
      });
    }
  }
  for (unsigned day = 0; day <= singles.horizon(); ++day) {
    for (const Single& single : singles[clock_.tick + day]) {
      state.push_back(Word{single.node} << 32 | single.lane << 2 | static_cast<Word>(single.kind));
      state.push_back(day + single.late);
    }
  }
}

}  // namespace flitcube::sliced
