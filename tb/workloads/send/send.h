#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "tb/experiment/experiment.h"
#include "tb/workloads/send/packet_rows.h"

namespace flitcube {

// One row. A deadlock leaves kNever in the cycles that did not come.
struct SentPacket {
  NodeId source = 0;
  NodeId target = 0;
  std::uint32_t hops = 0;
  Cycle created = kNever;
  Cycle delivered = kNever;
  // Of a multicast, or else 0. `target` and `hops` are then those of its last copy.
  std::uint32_t targets = 0;
  std::uint32_t routes = 0;
};

// Attached to the results.
struct SentPackets {
  std::vector<SentPacket> listed;
  // Whether the policy chose any route.
  bool used_routing = false;
};

// Throws InputError for a row that cannot be sent. `index` counts rows from 0.
using RowCheck = std::function<void(const PacketRow& row, std::uint64_t index)>;

struct SendSpec {
  // Called afresh for each pass. If rows may give routes or classes, it first checks them all.
  std::function<std::unique_ptr<PacketRows>(const RowCheck& check)> open;
  bool may_give_routes = false;
  // How many rows, from the first, are listed.
  std::uint64_t listed_rows = ~std::uint64_t{0};
  // Fails if the routes could deadlock at any timing.
  bool check_routes = false;
  // The policy for rows that give no route. Empty leaves it to the experiment.
  std::string routing;
};

// Sends rows, holding only those that are due or on their way.
NamedWorkload send_workload(std::string name, SendSpec spec);

}  // namespace flitcube
