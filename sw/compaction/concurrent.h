#pragma once

#include <cstddef>
#include <functional>

#include "sw/compaction/targets.h"
#include "sw/compaction/wiring.h"

namespace flitcube {

// What the planner must know of the routers and the nodes.
struct SendTiming {
  // From its start until a send that shares no channel is delivered and has freed every channel.
  std::function<Cycle(std::size_t hops, ByteCount bytes)> send_cycles;
  // Out of a spare buffer.
  std::function<Cycle(ByteCount bytes)> copy_cycles;
  // A longer header leaves a packet no room for payload.
  std::size_t max_hops = ~std::size_t{0};
  // A node has one injection and one ejection channel, which must be booked too.
  bool one_port = false;
};

struct ConcurrentPlan {
  PlannedMove move;
  // By then every image is in its place.
  Cycle cycles_at_most = 0;
};

// Moves all jobs in one phase, with no channel booked by two sends at once. Unless `splits_images`,
// each image is one send over one route.
ConcurrentPlan plan_concurrent(const Wiring& wiring, const Layout& layout, const Targets& targets,
                               const SendTiming& timing, bool splits_images);

}  // namespace flitcube
