#include "models/monitor/broken_links.h"

#include <fmt/format.h>

#include <algorithm>

#include "sw/base/input_error.h"
#include "sw/topology/port_between.h"

namespace flitcube {

BrokenLinks::BrokenLinks(NodeProbe::Shared& shared) : shared_(shared) {
  const Topology& topology = shared.context.topology;
  for (const LinkDeath& death : shared.context.options.link_deaths) {
    if (topology.endpoint_count() < topology.node_count()) {
      throw InputError("no link can die during a run on a network with switches");
    }
    if (death.a >= topology.node_count() || !port_between(topology, death.a, death.b)) {
      throw InputError(fmt::format("{} has no working link from {} to {} that could die",
                                   topology.name(), death.a, death.b));
    }
  }
}

std::optional<LinkBreaker> BrokenLinks::breaker_of(Channel channel) {
  const NetworkContext& context = shared_.context;
  const NodeId far = context.topology.reverse(channel).value().node;
  Cycle cycle = kNever;
  for (const LinkDeath& death : context.options.link_deaths) {
    if (std::minmax(death.a, death.b) == std::minmax(channel.node, far)) {
      cycle = std::min(cycle, death.cycle);
    }
  }
  if (cycle == kNever) return std::nullopt;
  return LinkBreaker(context.config.router, context.scoreboard.format(), cycle, *this);
}

void BrokenLinks::on_cut(const FlitWires& last) { shared_.context.scoreboard.cut(last.tag); }

// For the census, a dead link receives the flits that it loses, and sends its fillers.
void BrokenLinks::on_lost(const FlitWires& flit) {
  ++shared_.context.scoreboard.totals.flits_received;
  if (flit.tail) shared_.context.scoreboard.lose_tail(flit.tag);
  shared_.saw_activity = true;
}

void BrokenLinks::on_filler() {
  ++shared_.context.scoreboard.totals.flits_sent;
  shared_.saw_activity = true;
}

}  // namespace flitcube
