#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "app/io/toml_file.h"
#include "sw/topology/topology.h"

namespace flitcube {

struct RandomTraffic {
  std::uint64_t packets = 100;
  // Packets are created in cycles 0 to `cycles` - 1.
  Cycle cycles = 100;
  ByteCount max_bytes = 32;
  // Above 0, a route is a random walk of up to this many hops, which can deadlock.
  unsigned walk_hops = 0;
};

// A row of a packet file.
struct RandomPacket {
  Cycle cycle = 0;
  NodeId source = 0;
  NodeId target = 0;
  ByteCount bytes = 0;
  // Empty for the topology's own route.
  std::vector<NodeId> route;
};
using RandomPackets = std::vector<RandomPacket>;

RandomTraffic read_random_traffic(const TomlValue& table);

RandomPackets random_packets(const RandomTraffic& traffic, const Topology& topology,
                             std::uint64_t seed);

std::string random_packets_csv(const RandomPackets& packets);

// Fewer, shorter and earlier packets that still fail, found in a bounded number of trials.
RandomPackets shrink(RandomPackets packets, const std::function<bool(const RandomPackets&)>& fails);

}  // namespace flitcube
