#pragma once

#include "models/config/config.h"
#include "sw/topology/wiring.h"

namespace flitcube {

// From the cycle in which a flit leaves a buffer, or a DMA, to the first in which the far end can
// use the flit, or the near end the answer to it. They count the registers at the wire's ends.
struct WireDelays {
  unsigned flit = 0;
  unsigned credit = 0;
  unsigned ack = 0;
};

// A router's registers add its stages to a flit's way, and one cycle to an answer's.
inline WireDelays delays_of(const Wire& wire, const Config& config) {
  const NodeConfig& node = config.node;
  const LinkConfig& link = wire.timing.wire;
  WireDelays delays{wire.timing.flit_cycles(), link.cycles + link.credit_delay, link.cycles};
  delays.flit += wire.from.is_router ? config.router.stages : node.inject_cycles - 1;
  if (wire.to.is_router) {
    delays.credit += wire.from.is_router ? 1 : node.injection_way_back();
    delays.ack += wire.from.is_router ? 1 : node.inject_cycles;
  } else {
    delays.flit += node.eject_cycles - 1;
    delays.credit += node.ejection_way_back() - 1;
    delays.ack += node.eject_cycles - 1;
  }
  return delays;
}

// Of an interface's way to itself.
inline WireDelays loop_delays(const Config& config) {
  return {config.node.inject_cycles + config.router.stages + config.node.eject_cycles, 1};
}

}  // namespace flitcube
