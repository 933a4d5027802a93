#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_set>

#include "sw/topology/topology.h"

namespace flitcube {

struct PacketRow {
  Cycle cycle = 0;
  NodeId source = 0;
  NodeId target = 0;
  ByteCount bytes = 0;
  // Without one, the routing policy chooses.
  std::optional<Route> route;
  // Each empty if the row has none.
  std::string id;
  std::string after;
};

// Packets to send, one row at a time, so that a list of any length costs no memory.
class PacketRows {
 public:
  virtual ~PacketRows() = default;
  virtual std::optional<PacketRow> next() = 0;
};

// What a first pass over the rows tells the second, so that it need not hold them.
struct PacketSurvey {
  std::uint64_t rows = 0;
  // No row's cycle is further than this below the cycle of an earlier row.
  Cycle disorder = 0;
  // The ids that some row waits for.
  std::unordered_set<std::string> awaited;
};

}  // namespace flitcube
