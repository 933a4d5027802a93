#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tb/experiment/experiment.h"

namespace flitcube {

// A message that has arrived whole.
struct ArrivedMessage {
  // As SteppedFabric::send() gave it.
  std::uint64_t id = 0;
  NodeId source = 0;
  NodeId target = 0;
  ByteCount bytes = 0;
  std::uint32_t hops = 0;
  Cycle created = 0;
  Cycle delivered = 0;
};

// A fabric for another simulator, which keeps the clock. Messages are routed, split and timed as
// the rows of `send` are.
class SteppedFabric {
 public:
  // `experiment` has no workload. `context` must outlive the fabric. Throws InputError.
  SteppedFabric(Experiment experiment, const Context& context);
  ~SteppedFabric();

  // The next cycle to be simulated.
  Cycle now() const;
  std::uint64_t messages_in_flight() const;
  Counters counters() const;

  // Creates a message in now(). Returns its id, which counts from 0. Throws InputError.
  std::uint64_t send(NodeId source, NodeId target, ByteCount bytes, std::uint8_t vnet = 0);
  // Simulates so many cycles, or with none until all has arrived. Throws std::runtime_error if a
  // check fails or the network deadlocks.
  void advance(std::optional<Cycle> cycles);
  // Those since the last call, in the order of their arrival.
  std::vector<ArrivedMessage> take_arrivals();

 private:
  class Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace flitcube
