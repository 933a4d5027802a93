#pragma once

#include <array>
#include <cstdint>

#include "models/pins/wires.h"
#include "models/router/lanes.h"

// Joins a channel's lanes to its wires. What breaks the protocol is ignored here and reported by
// the BufferMonitor.
namespace flitcube {

// The lanes' writer is local, and their reader is at the far end of the wires.
class LanesToWires {
 public:
  LanesToWires(Lanes& lanes, LaneId channel, const RouterConfig& config)
      : lanes_(lanes), channel_(channel), sends_length_(config.buffers_whole_packets()) {}

  // The flit that is due on the wires by `tick`.
  FlitWires drive(Tick tick);
  // The writer may spend these credits from `tick` on.
  void take_credits(std::uint8_t credits, Tick tick);

 private:
  Lanes& lanes_;
  LaneId channel_;
  bool sends_length_;
  std::array<std::uint64_t, kMaxVcs> driven_{};
};

// The lanes' reader is local, and their writer is at the far end of the wires.
class WiresToLanes {
 public:
  WiresToLanes(Lanes& lanes, LaneId channel) : lanes_(lanes), channel_(channel) {}

  // The flit is on the wires in `tick`.
  void take_flit(const FlitWires& wires, Tick tick);
  // The credits that are due on the wires by `tick`, and the stalls since the last call.
  CreditWires drive(Tick tick);

 private:
  Lanes& lanes_;
  LaneId channel_;
  std::array<std::uint64_t, kMaxVcs> credited_{};
};

}  // namespace flitcube
