#pragma once

#include <string>
#include <variant>
#include <vector>

#include "sw/firmware/cube_paths.h"
#include "sw/topology/topology.h"

namespace flitcube {

struct Job {
  std::string name;
  Partition partition;
  // The size of each node's image.
  ByteCount bytes = 0;
};

using Layout = std::vector<Job>;

// Each node is told only these, and works out its own paths. The base level does not change.
struct SelfRoutedMove {
  Partition from;
  Partition to;
  Strategy strategy = Strategy::kMultipath;
  ByteCount bytes = 0;
};

struct PlannedSend {
  Route route;
  ByteCount offset = 0;
  ByteCount bytes = 0;
  // Cycles from the start of the phase until the node starts this send.
  Cycle delay = 0;
};

// One node's image, on routes that the host chose. The sends cover it exactly, with those of any
// other phases in which it travels.
struct PlannedImage {
  NodeId from = 0;
  NodeId to = 0;
  ByteCount bytes = 0;
  std::vector<PlannedSend> sends;
  // `to` will have sent its own image before the first byte of this one arrives.
  bool place_is_free_in_time = false;
  // Some of it has gone in an earlier phase, or will go in a later one.
  bool has_begun = false;
  bool goes_on = false;
};

// A node sends at most one of these images, and receives at most one.
struct PlannedMove {
  std::vector<PlannedImage> images;
  // Passes through a node on its way, as `stepwise` does: read from, or written to, relay buffers.
  unsigned step = 0;
  unsigned steps = 1;
};

// A phase starts in the cycle in which the one before has ended on every node. A node whose place
// still holds unsent bytes receives into its spare buffer, and copies the image into place once its
// own has left, in that phase or a later one. So any order is safe in which no node is the target
// of two images; a good order saves copies.
using Phase = std::variant<SelfRoutedMove, PlannedMove>;
using Schedule = std::vector<Phase>;

}  // namespace flitcube
