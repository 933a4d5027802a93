#pragma once

#include <deque>
#include <vector>

#include "models/fabric/network.h"
#include "models/pins/lane_wires.h"
#include "models/pins/node_signals.h"

namespace flitcube {

// Joins the network interfaces, which work on lanes, to the local pins of their routers.
class InterfacePins {
 public:
  InterfacePins(const NetworkContext& context, const std::vector<NodeSignals>& signals);

  // Puts what the interfaces do in this tick on the wires.
  void drive(const std::vector<CircuitEvent>& probes);
  // Takes the routers' outputs for the next tick.
  void sample(std::vector<CircuitEvent>& acknowledgements);

 private:
  struct Local {
    ChannelSignals signals;
    LaneId injection_channel;
    LanesToWires injection;
    WiresToLanes ejection;
  };

  // An acknowledgement between an interface and its router.
  struct Ack {
    std::uint64_t due;
    std::size_t local;
    std::uint8_t vc;
  };

  NetworkContext context_;
  std::vector<Local> locals_;
  std::deque<Ack> acks_;
  std::vector<std::uint8_t> acks_now_;
  std::uint64_t ticks_ = 0;
};

}  // namespace flitcube
