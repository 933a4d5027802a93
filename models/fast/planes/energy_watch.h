#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "models/fabric/event_counter.h"
#include "models/fast/planes/fabric_state.h"
#include "models/router/fifo.h"

namespace flitcube::sliced {

// Tells an EventCounter of each flit that crosses a router.
class EnergyWatch {
 public:
  explicit EnergyWatch(FabricState& state);

  EventCounter& counter() { return counter_; }
  std::size_t buffer(NodeId node, unsigned lane) const { return counter_.buffer(node, 0, lane); }

  void on_arrived(NodeId node, unsigned lane);
  void on_head(NodeId node, unsigned lane, std::uint64_t bits);
  void on_popped(NodeId node, unsigned lane);
  void end_cycle();

 private:
  struct Buffer {
    Fifo<std::uint64_t> arrivals;
    std::optional<std::uint64_t> head;
  };

  FabricState& state_;
  EventCounter counter_;
  std::vector<Buffer> buffers_;
  Fifo<Crossing> crossings_;
};

}  // namespace flitcube::sliced
