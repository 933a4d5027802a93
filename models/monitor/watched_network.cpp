#include "models/monitor/watched_network.h"

#include <utility>

#include "models/config/timing.h"
#include "models/fabric/buffer_limit.h"

namespace flitcube {
namespace {

// Plain buffers take memory only as they fill, so this counts what is there from the start: for
// each virtual channel a buffer, a route stage and their monitor, and for each channel its wires.
const NetworkContext& within_memory(const NetworkContext& context) {
  const Config& config = context.config;
  const std::uint64_t links = context.topology.port_count();
  const std::uint64_t locals = config.router.local_channels(links);
  const std::uint64_t registers =
      links * (config.link.cycles + config.router.stages + 2) +
      locals * (config.node.inject_cycles + config.node.eject_cycles + config.router.stages + 3);
  constexpr std::uint64_t kBytesPerBuffer = 200;
  const std::uint64_t buffers = (links + 2 * locals) * config.router.vcs;
  require_fits_memory(context.topology.node_count() *
                      (registers * sizeof(FlitWires) + buffers * kBytesPerBuffer));
  return context;
}

}  // namespace

WatchedNetwork::WatchedNetwork(const NetworkContext& context)
    : shared_{within_memory(context),
              {context.config, context.topology.port_count(), context.options.eject_stall}},
      monitor_(context),
      settle_cycles_(settle_cycles(context.config)) {
  for (NodeId node = 0; node < context.topology.node_count(); ++node) {
    probes_.emplace_back(shared_, node);
  }
}

void WatchedNetwork::enqueue(Tag tag) {
  const NodeId source = shared_.context.scoreboard[tag].delivery.source;
  interface(source).queue(probes_[source].describe(tag));
}

void WatchedNetwork::receive(Cycle now, Cycle /*until*/) {
  shared_.now = now;
  shared_.arrived.clear();
  for (NodeId node = 0; node < probes_.size(); ++node) interface(node).receive(probes_[node]);
  for (const Tag tag : shared_.arrived) shared_.context.scoreboard.deliver(tag, now);
}

void WatchedNetwork::send(Cycle now, Cycle /*until*/) {
  for (NodeId node = 0; node < probes_.size(); ++node) interface(node).send(probes_[node]);
  end_cycle(now);
  const bool routers_acted = monitor_.take_activity();
  const bool nodes_acted = std::exchange(shared_.saw_activity, false);
  quiet_cycles_ = routers_acted || nodes_acted ? 0 : quiet_cycles_ + 1;
}

}  // namespace flitcube
