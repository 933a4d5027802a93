#include "models/fast/lanes/lane_network.h"

#include <algorithm>

#include "models/config/link_timing.h"
#include "models/config/timing.h"
#include "models/fast/lanes/simple_routers.h"
#include "models/fast/lanes/vc_routers.h"
#include "models/fast/shortcuts.h"
#include "models/fast/wire_delays.h"

namespace flitcube {

LaneNetwork::LaneNetwork(const NetworkContext& context)
    : context_(context),
      channels_(context.config.router, context.topology.node_count(),
                context.topology.port_count()),
      lanes_(context.config.router, channels_.count()),
      senders_(context, channels_, lanes_),
      receivers_(context, lanes_),
      settle_ticks_(settle_cycles(with_longest_link(context.config, context.topology))),
      routers_(make_routers()),
      books_ahead_(context.config.skip && context.tracer == nullptr &&
                   context.options.eject_stall == 0) {
  context.wiring().for_each_wire([this](const Wire& wire) { add_wire(wire); });
  for (NodeId node = 0; node < channels_.nodes(); ++node) add_loop(node);
  if (context.tracer != nullptr) routers_->log_departures(&departures_);
  if (context.options.accounts > 1) routers_->count_by_account(context.options.accounts);
  if (context.options.energy_events) {
    events_ = std::make_unique<LaneEvents>(context.config.router, channels_.nodes(),
                                           channels_.links(), lanes_);
    routers_->count_events(events_.get());
  }
  // Packets that fit a buffer are too short for a period, and the skipper does not watch the
  // arbiters of a separable allocator.
  if (books_ahead_ && !context.config.router.buffers_whole_packets() &&
      !has_separable_allocator(context.config.router)) {
    skipper_.emplace(settle_ticks_, lanes_, context.scoreboard, senders_, receivers_, *routers_);
  }
}

std::unique_ptr<Routers> LaneNetwork::make_routers() {
  const RouterConfig& router = context_.config.router;
  if (router.vcs == 1 && !has_separable_allocator(router)) {
    return std::make_unique<SimpleRouters>(router, channels_.links(), channels_.per_node(), lanes_,
                                           context_.scoreboard);
  }
  return std::make_unique<VcRouters>(router, channels_.links(), channels_.per_node(), lanes_,
                                     context_.scoreboard);
}

void LaneNetwork::add_wire(const Wire& wire) {
  const WireDelays delays = delays_of(wire, context_.config);
  lanes_.wire(
      channels_.output(wire.from),
      {wire.to.is_router ? Reader::kRouter : Reader::kInterface, wire.to.node, wire.to.channel,
       delays.flit, delays.credit, wire.is_hop(), wire.timing.cycles_per_flit});
}

void LaneNetwork::add_loop(NodeId node) {
  const WireDelays delays = loop_delays(context_.config);
  const unsigned loop = channels_.locals();
  lanes_.wire(channels_.injection(node, loop),
              {Reader::kInterface, node, loop, delays.flit, delays.credit});
}

Tick LaneNetwork::horizon(Cycle cycles_left) const {
  const Cycle reach = books_ahead_ && !senders_.has_streams() ? kWheelTicks - 1 : 1;
  return lanes_.now() + static_cast<Tick>(std::min(reach, cycles_left));
}

void LaneNetwork::receive(Cycle now, Cycle until) {
  receivers_.step(horizon(until - now), now);
  receivers_.announce_arrivals(now, [&](const PacketRecord& packet) { senders_.forget(packet); });
}

void LaneNetwork::send(Cycle now, Cycle until) {
  senders_.step(horizon(until - now), now);
  for (const CircuitProbe probe : receivers_.probes()) acknowledge(probe);
  receivers_.probes().clear();
  routers_->step(horizon(until - now));
  for (const Departure& flit : departures_) {
    context_.tracer->on_flit(channels_.writer(flit.lane), lanes_[flit.lane].vc, flit.tag, flit.tail,
                             now);
  }
  departures_.clear();
  lanes_.advance();
}

// Nothing can delay an acknowledgement, so it walks the held path back in one go.
void LaneNetwork::acknowledge(CircuitProbe probe) {
  const Config& config = context_.config;
  Tick tick = probe.tick + config.node.eject_cycles + config.node.inject_cycles;
  LaneId lane = lanes_[probe.lane].held_by;
  for (; lanes_[lane].is_link; lane = lanes_[lane].held_by) {
    tick += lanes_[lane].credit_delay - 1 - config.link.credit_delay;
  }
  // What the links of endpoints that are plugged in add to their local channels.
  tick += lanes_[probe.lane].credit_delay - config.node.ejection_way_back();
  tick += lanes_[lane].credit_delay - 1 - config.node.injection_way_back();
  senders_.acknowledge(lane, tick);
}

Cycle LaneNetwork::skip(Cycle most) {
  if (!skipper_ || !senders_.has_streams()) return 0;
  const Counters skipped = skipper_->try_skip(most);
  skipped_ += skipped;
  return skipped.skipped_cycles;
}

Counters LaneNetwork::counters() const {
  routers_->catch_up();
  Counters counters = routers_->counts().counters;
  return counters += skipped_;
}

std::vector<Counters> LaneNetwork::shares() const {
  if (routers_->shares().empty()) return {counters()};
  routers_->catch_up();
  routers_->collect_all_waits();
  std::vector<Counters> shares = routers_->shares();
  for (Counters& share : shares) share.skipped_cycles = skipped_.skipped_cycles;
  return shares;
}

std::uint64_t LaneNetwork::flits_sent(Channel channel) const {
  routers_->catch_up();
  const bool is_plug = channel.port == 0 && !context_.topology.has_router(channel.node);
  const LaneId first = channels_.output({channel.node, channel.port, !is_plug});
  std::uint64_t flits = 0;
  for (unsigned vc = 0; vc < lanes_.vcs(); ++vc) flits += lanes_[first + vc].written;
  return flits;
}

// A lane is an output of the router that writes it, and an input of the one that reads it.
Activity LaneNetwork::activity() const {
  routers_->catch_up();
  routers_->collect_all_waits();
  const unsigned per_router = channels_.links() + channels_.locals();
  Activity activity(std::size_t{channels_.nodes()} * per_router);
  for (LaneId id = 0; id < lanes_.count(); ++id) {
    Lane& lane = lanes_[id];
    const LaneCounts& counts = routers_->lane_counts(id);
    if (const Channel writer = channels_.writer(id); writer.port < per_router) {
      ChannelActivity& output = activity[writer.node * per_router + writer.port];
      output.grants += lane.written + counts.spent_header_flits;
      output.flits_sent += lane.written;
      output.packets_sent += routers_->packets_written(id);
      output.blocked_on += counts.blocked_on;
      output.starved_on += counts.starved_on;
    }
    if (lane.reader != Reader::kRouter) continue;
    std::uint64_t arrived = lane.written;
    while (arrived > lane.read && lanes_.slot(lane, arrived - 1).arrival() > lanes_.now())
      --arrived;
    ChannelActivity& input = activity[lane.node * per_router + lane.input];
    input.buffer_writes += arrived;
    input.buffer_reads += lane.read;
    input.blocked_cycles += counts.blocked;
    input.starved_cycles += counts.starved;
  }
  for (NodeId node = 0; node < channels_.nodes(); ++node) {
    activity[std::size_t{node} * per_router].flits_sent = flits_sent({node, 0});
  }
  if (events_) events_->counter().add_to(activity);
  return activity;
}

// A credit is the emptied slot itself here, so none can go missing.
Census LaneNetwork::census() const {
  routers_->catch_up();
  Census census{.spent_header_flits = routers_->counts().spent_header_flits};
  std::vector<LaneId> occupied;
  routers_->add_occupied(occupied);
  for (const LaneId id : occupied) census.buffered_flits += lanes_[id].flits();
  return census;
}

std::vector<Wait> LaneNetwork::waits() const {
  routers_->catch_up();
  std::vector<Wait> result;
  for (LaneId id = 0; id < lanes_.count(); ++id) {
    Lane& lane = lanes_[id];
    if (!lane.is_link || (lane.holds == kNoLane && lane.flits() == 0)) continue;
    const Hop hop = lane.awaits_crossing() ? routers_->wanted_by(lane)
                                           : Hop{channels_.writer(lane.holds).port, lane.vc_class};
    if (hop.port >= channels_.links()) continue;
    result.push_back({channels_.writer(id), lane.vc, {lane.node, hop.port}, hop.vc_class});
  }
  return result;
}

}  // namespace flitcube
