#include "models/monitor/pin_monitor.h"

#include <algorithm>
#include <bit>
#include <cstdlib>

namespace flitcube {

PinMonitor::PinMonitor(const NetworkContext& context)
    : context_(context),
      config_(context.config.router),
      decoder_(config_, context.topology.port_count()),
      nodes_(context.topology.node_count()),
      links_(context.topology.port_count()),
      channels_(links_ + config_.local_channels(links_)),
      buffers_(index(nodes_, 0, 0)),
      activity_(std::size_t{nodes_} * channels_),
      is_narrow_(activity_.size()),
      is_hop_(activity_.size()) {
  checkers_.reserve(nodes_);
  for (NodeId node = 0; node < nodes_; ++node) {
    checkers_.emplace_back(router_at(context.topology, node, config_), links_,
                           context.options.port_timeout);
  }
  context.wiring().for_each_wire([&](const Wire& wire) {
    if (wire.timing.cycles_per_flit > 1) is_narrow_[wire.to.node * channels_ + wire.to.channel] = 1;
    if (wire.is_hop()) is_hop_[wire.from.node * channels_ + wire.from.channel] = 1;
  });
  if (!context.options.energy_events) return;
  events_.emplace(config_, nodes_, links_);
  arrivals_.resize(buffers_.size());
  adaptive_outputs_.resize(config_.adapts() ? buffers_.size() : 0);
}

Activity PinMonitor::activity() const {
  Activity activity = activity_;
  if (events_) events_->add_to(activity);
  return activity;
}

[[gnu::flatten]] void PinMonitor::on_flit_in(NodeId node, unsigned channel, const FlitWires& flit,
                                             Cycle cycle) {
  checkers_[node].on_flit_in(channel, flit, cycle);
  if (is_narrow_[std::size_t{node} * channels_ + channel]) signs_.narrow_arrival = true;
  if (flit.vc >= config_.all_vcs()) return;
  const std::size_t buffer = index(node, channel, flit.vc);
  if (events_) {
    const bool is_head = buffers_[buffer].awaits_head();
    arrivals_[buffer].push_back({cycle, is_head ? std::optional(flit.data[0]) : std::nullopt});
  }
  buffers_[buffer].on_flit(decoder_, channel, flit, account_of(flit));
  ++activity_of(node, channel).buffer_writes;
}

// Once an adaptive head has left, only the checker knows which way.
std::optional<Hop> PinMonitor::wanted(NodeId node, unsigned channel, unsigned vc) const {
  const std::optional<Hop> hop = buffers_[index(node, channel, vc)].wanted();
  const bool is_adaptive = hop && hop->vc_class == VcClass::kAdaptive;
  return is_adaptive ? checkers_[node].wanted(channel, vc) : hop;
}

void PinMonitor::count_waits(NodeId node, unsigned channel, const CreditWires& wires) {
  ChannelActivity& input = activity_of(node, channel);
  input.blocked_cycles += std::popcount(wires.blocked);
  input.starved_cycles += std::popcount(wires.starved);
  for (unsigned vc = 0; vc < config_.all_vcs(); ++vc) {
    if (!has_vc(wires.blocked | wires.starved, vc)) continue;
    const BufferMonitor& buffer = buffers_[index(node, channel, vc)];
    shares_[buffer.account()].blocked_cycles += has_vc(wires.blocked, vc) ? 1 : 0;
    shares_[buffer.account()].credit_wait_cycles += has_vc(wires.starved, vc) ? 1 : 0;
    const auto hop = buffer.wanted();
    if (!hop) continue;
    activity_of(node, hop->port).blocked_on += has_vc(wires.blocked, vc) ? 1 : 0;
    activity_of(node, hop->port).starved_on += has_vc(wires.starved, vc) ? 1 : 0;
  }
}

// A credit shows in which cycle a flit left, however many stages it then has before it.
[[gnu::flatten]] void PinMonitor::on_credits_out(NodeId node, unsigned channel,
                                                 const CreditWires& wires, Cycle cycle) {
  checkers_[node].on_credits_out(channel, wires, cycle + 1);
  if ((wires.blocked | wires.starved) != 0) count_waits(node, channel, wires);
  if ((wires.credit | wires.ack) != 0) signs_.credit_or_ack = true;
  for (unsigned left = wires.credit; left != 0; left &= left - 1) {
    BufferMonitor& buffer = buffers_[index(node, channel, std::countr_zero(left))];
    if (buffer.flits() == 0) continue;
    const BufferMonitor::Entry flit = buffer.on_credit();
    ++activity_of(node, channel).buffer_reads;
    if (flit.output.vc_class != VcClass::kAdaptive) count_crossing(node, flit);
    if (events_) note_crossing(node, index(node, channel, std::countr_zero(left)), flit, cycle);
  }
}

void PinMonitor::count_crossing(NodeId node, const BufferMonitor::Entry& flit) {
  ChannelActivity& output = activity_of(node, flit.output.port);
  ++output.grants;
  if (flit.tail) ++output.packets_sent;
  ++(flit.spent ? spent_header_flits_ : output.flits_sent);
  if (!flit.spent && is_hop(node, flit.output.port)) ++shares_[flit.account].flit_hops;
}

[[gnu::noinline]] void PinMonitor::note_crossing(NodeId node, std::size_t buffer,
                                                 const BufferMonitor::Entry& flit, Cycle cycle) {
  const Arrival arrival = arrivals_[buffer].front();
  arrivals_[buffer].pop_front();
  const bool is_adaptive = flit.output.vc_class == VcClass::kAdaptive;
  crossings_.push_back(
      {buffer, is_adaptive ? kUnknownOutput : events_->channel(node, flit.output.port),
       EventCounter::Time(arrival.cycle + 1), EventCounter::Time(cycle), arrival.head, flit.tail});
}

void PinMonitor::end_cycle(Cycle cycle) {
  for (; !crossings_.empty(); crossings_.pop_front()) {
    Crossing crossing = crossings_.front();
    if (!events_->is_due(crossing, EventCounter::Time(cycle))) return;
    if (crossing.output == kUnknownOutput) {
      Fifo<std::size_t>& outputs = adaptive_outputs_[crossing.buffer];
      if (outputs.empty()) return;
      crossing.output = outputs.front();
      outputs.pop_front();
    }
    events_->count(crossing);
  }
}

[[gnu::flatten]] void PinMonitor::on_flit_out(NodeId node, unsigned channel, const FlitWires& flit,
                                              Cycle cycle) {
  const ProtocolChecker::Origin from = checkers_[node].on_flit_out(channel, flit, cycle + 1);
  // No credit tells where these went.
  if (from.is_copy || from.is_adaptive) {
    count_crossing(node, {{static_cast<Port>(channel)}, false, flit.tail, account_of(flit)});
    copied_flits_ += from.is_copy ? 1 : 0;
    if (events_ && from.is_adaptive) {
      adaptive_outputs_[index(node, 0, from.buffer)].push_back(events_->channel(node, channel));
    }
  }
  signs_.flit = true;
  if (context_.tracer != nullptr && is_hop(node, channel)) {
    context_.tracer->on_flit({node, static_cast<Port>(channel)}, flit.vc, flit.tag, flit.tail,
                             cycle + 1 - config_.stages);
  }
}

[[gnu::flatten]] void PinMonitor::end_edge(NodeId node, Cycle cycle) {
  ProtocolChecker& checker = checkers_[node];
  checker.end_edge(cycle + 1);
  if (const auto& violation = checker.violation()) {
    context_.errors.push_back(describe(*violation, context_.topology, node));
  }
}

bool PinMonitor::are_routers_at_rest() const {
  return std::ranges::all_of(checkers_, &ProtocolChecker::is_at_rest);
}

template <typename Visit>
void PinMonitor::for_each_hop(Visit visit) const {
  context_.wiring().for_each_wire([&](const Wire& wire) {
    for (std::uint8_t vc = 0; wire.is_hop() && vc < config_.all_vcs(); ++vc) {
      visit(wire, vc, buffers_[index(wire.to.node, wire.to.channel, vc)]);
    }
  });
}

Census PinMonitor::census() const {
  Census census{.spent_header_flits = spent_header_flits_, .copied_flits = copied_flits_};
  for (const BufferMonitor& buffer : buffers_) census.buffered_flits += buffer.flits();
  for_each_hop([&](const Wire& wire, std::uint8_t vc, const BufferMonitor& buffer) {
    const std::int64_t spent = checkers_[wire.from.node].credits_out(wire.from.channel, vc);
    census.missing_credits += std::abs(spent - static_cast<std::int64_t>(buffer.flits()));
  });
  return census;
}

std::vector<Wait> PinMonitor::waits() const {
  std::vector<Wait> result;
  for_each_hop([&](const Wire& wire, std::uint8_t vc, const BufferMonitor&) {
    const auto hop = wanted(wire.to.node, wire.to.channel, vc);
    if (!hop || hop->port >= links_) return;
    result.push_back({wire.link.value(), vc, {wire.to.node, hop->port}, hop->vc_class});
  });
  return result;
}

}  // namespace flitcube
