#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sw/topology/topology.h"
#include "tb/results/results.h"

namespace flitcube {

struct PacketRow {
  Cycle cycle = 0;
  NodeId source = 0;
  NodeId target = 0;
  ByteCount bytes = 0;
  // Without one, the routing policy chooses.
  std::optional<Route> route;
  // Empty if the row has none.
  std::string id;
  // The ids that it waits for, and how often its own occurs among those of all rows.
  std::vector<std::string> after;
  std::uint64_t waiters = 0;
  // From the last of those deliveries, or from `cycle` if it waits for none.
  Cycle delay = 0;
  // Of every hop of the policy's route.
  VcClass vc_class = VcClass::kAny;
  // If not that of its workload.
  std::optional<std::uint8_t> vnet;
  // Of a multicast; they differ, and `target` is one of them. A `route` passes them all.
  std::vector<NodeId> targets;
};

// Packets to send, one row at a time, so that a list of any length costs no memory.
class PacketRows {
 public:
  virtual ~PacketRows() = default;
  virtual std::optional<PacketRow> next() = 0;
  // No row's cycle is further than this below the cycle of an earlier row.
  virtual Cycle disorder() const = 0;
  // Once all are read: what is known of their source.
  virtual void report(Results& /*results*/) const {}
};

}  // namespace flitcube
