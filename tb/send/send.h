#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "models/fabric/fabric.h"
#include "sw/routing/routing.h"
#include "tb/checkers/verdict.h"
#include "tb/send/packet_rows.h"

namespace flitcube {

// One row. A deadlock leaves kNever in the cycles that did not come.
struct SentPacket {
  NodeId source = 0;
  NodeId target = 0;
  std::uint32_t hops = 0;
  Cycle created = kNever;
  Cycle delivered = kNever;
};

struct SendOptions {
  // How many rows, from the first, SendResult::packets lists.
  std::uint64_t listed_rows = ~std::uint64_t{0};
  bool check_routes = false;
  // The name of the policy for rows that give no route.
  std::string routing{kDefaultRouting};
  RouteMemo route_memo;
};

struct SendResult {
  // The last delivery, or when the network came to a stop.
  Cycle cycles = 0;
  std::uint64_t rows = 0;
  std::uint64_t delivered = 0;
  // Over all rows: their payload, and the ids in their `after`.
  std::uint64_t bytes = 0;
  std::uint64_t waits = 0;
  double latency_mean = 0;
  Cycle latency_max = 0;
  std::vector<SentPacket> packets;
  // With `check_routes`: channels that can wait for each other in a ring; empty if none can.
  std::vector<Link> dependency_cycle;
  // Whether the policy chose any route.
  bool used_routing = false;
  Verdict verdict;
};

// Sends `rows` through a new fabric, holding only those that are due or on their way.
SendResult send_packets(Fabric& fabric, PacketRows& rows, const SendOptions& options = {});

}  // namespace flitcube
