#pragma once

#include <span>
#include <vector>

#include "sw/planner/schedule.h"
#include "tb/migration/command_bytes.h"

namespace flitcube {

// An image on its way from one node to another.
struct Leg {
  NodeId from = 0;
  NodeId to = 0;
  ByteCount bytes = 0;
  // It starts from its old place, and it ends at its new one, rather than in a relay buffer.
  bool first = true;
  bool last = true;
  Cycle delay = 0;
  // As in PlannedImage.
  bool has_begun = false;
  bool goes_on = false;
  // In the schedule. None if the node routes itself.
  std::span<const PlannedSend> sends;
};

struct Order {
  NodeId node = 0;
  CommandBytes command;
};

// What the nodes are told at one time: a phase, or one step of a self-routed `stepwise` phase.
struct Wave {
  std::size_t phase = 0;
  std::vector<Leg> legs;
  // For each node that sends or receives, in rising order.
  std::vector<Order> orders;
  // The end of a live move: each of those nodes then has its image in place.
  bool settles = false;
};

// `schedule` must outlive them. Throws InputError for a route longer than the firmware takes.
std::vector<Wave> waves_of(const Topology& topology, const Schedule& schedule);

}  // namespace flitcube
