#include "models/monitor/watched_network.h"

#include <algorithm>
#include <utility>

#include "models/config/link_timing.h"
#include "models/config/timing.h"
#include "models/fabric/buffer_limit.h"
#include "models/monitor/credit_audit.h"

namespace flitcube {
namespace {

// Plain buffers take memory only as they fill, so this counts what is there from the start: for
// each virtual channel a buffer, a route stage and their monitor, and for each channel its wires.
const NetworkContext& within_memory(const NetworkContext& context) {
  const Config& config = context.config;
  const std::uint64_t links = context.topology.port_count();
  const std::uint64_t locals = config.router.local_channels(links);
  const std::uint64_t registers =
      links * (config.router.stages + 2) +
      locals * (config.node.inject_cycles + config.node.eject_cycles + config.router.stages + 3);
  constexpr std::uint64_t kBytesPerBuffer = 410;
  const std::uint64_t buffers = (links + 2 * locals) * config.router.all_vcs();
  // Each buffer has two arbiters in an allocator, and an arbiter may rank all buffers.
  const bool ranks_buffers = config.router.vc_allocator != VcAllocator::kCombined &&
                             config.router.arbiter == Arbiter::kLeastRecent;
  const std::uint64_t ranks = ranks_buffers ? 2 * buffers * buffers * sizeof(unsigned) : 0;
  std::uint64_t link_registers = 0;
  context.wiring().for_each_wire(
      [&](const Wire& wire) { link_registers += wire.link ? wire.timing.wire.cycles : 0; });
  require_fits_memory(context.topology.node_count() *
                          (registers * sizeof(FlitWires) + buffers * kBytesPerBuffer + ranks) +
                      link_registers * sizeof(FlitWires));
  return context;
}

}  // namespace

WatchedNetwork::WatchedNetwork(const NetworkContext& context)
    : shared_{within_memory(context),
              {context.config, context.topology.port_count(), context.options.eject_stall}},
      monitor_(context),
      settle_cycles_(settle_cycles(with_longest_link(context.config, context.topology))) {
  for (NodeId node = 0; node < context.topology.node_count(); ++node) {
    probes_.emplace_back(shared_, node);
    awake_interfaces_.add(node);
  }
}

void WatchedNetwork::enqueue(Tag tag) {
  const NodeId source = shared_.context.scoreboard[tag].delivery.source;
  interface(source).queue(probes_[source].describe(tag));
  awake_interfaces_.insert(source);
}

void WatchedNetwork::discard_queued() {
  for (NodeId node = 0; node < probes_.size(); ++node) {
    interface(node).discard_queued();
    probes_[node].discard_queued();
  }
}

void WatchedNetwork::receive(Cycle now, Cycle /*until*/) {
  shared_.now = now;
  awake_interfaces_.for_each([&](NodeId node) { interface(node).receive(probes_[node]); });
  shared_.announce_arrivals();
}

void WatchedNetwork::send(Cycle now, Cycle /*until*/) {
  awake_interfaces_.for_each([&](NodeId node) { interface(node).send(probes_[node]); });
  end_cycle(now);
  monitor_.end_cycle(now);
  const PinMonitor::Signs signs = monitor_.take_signs();
  const bool nodes_acted = std::exchange(shared_.saw_activity, false);
  quiet_cycles_ =
      signs.credit_or_ack || signs.narrow_arrival || nodes_acted ? 0 : quiet_cycles_ + 1;
  // Our routers send a flit this long after its credit. Another design may take any time.
  const Cycle stages = shared_.context.config.router.stages;
  if (signs.flit) quiet_cycles_ = std::min(quiet_cycles_, stages - 1);
  // A router that has not acted by the timeout has been reported, or has the right to wait.
  is_quiet_ = quiet_cycles_ >= settle_cycles_ &&
              (quiet_cycles_ > settle_cycles_ + shared_.context.options.port_timeout ||
               monitor_.are_routers_at_rest());
}

Counters WatchedNetwork::counters() const {
  Counters sum;
  for (const Counters& share : monitor_.shares()) sum += share;
  return sum;
}

// No router's pins show when a flit has left an endpoint that is plugged in.
std::uint64_t WatchedNetwork::flits_sent(Channel channel) const {
  if (shared_.context.topology.has_router(channel.node)) return monitor_.flits_sent(channel);
  return channel.port == 0 ? probes_[channel.node].flits_on_first_channel() : 0;
}

Activity WatchedNetwork::activity() const {
  Activity activity = monitor_.activity();
  for (NodeId node = 0; node < probes_.size(); ++node) {
    activity[node * (activity.size() / probes_.size())].flits_sent = flits_sent({node, 0});
  }
  return activity;
}

void WatchedNetwork::audit(Cycle now) {
  const NetworkContext& context = shared_.context;
  for (NodeId node = 0; node < probes_.size() && context.errors.empty(); ++node) {
    if (!context.topology.has_router(node)) continue;
    const auto violation = audit_router(router_at(context.topology, node, context.config.router),
                                        context.topology.port_count(), context.options.port_timeout,
                                        now, [&](RouterWires& wires) { clock_alone(node, wires); });
    if (violation) context.errors.push_back(describe(*violation, context.topology, node));
  }
}

}  // namespace flitcube
