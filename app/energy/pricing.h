#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "app/energy/energy_table.h"
#include "models/fabric/observations.h"
#include "sw/topology/topology.h"

namespace flitcube {

// In picojoules, by part.
struct Energy {
  enum Part : std::uint8_t {
    kWrite,
    kRead,
    kCrossbar,
    kArbitration,
    kLink,
    kClock,
    kLeakage,
    kParts
  };
  static constexpr std::array<const char*, kParts> kNames{
      "buffer_write", "buffer_read", "crossbar", "arbitration", "link", "clock", "leakage"};

  std::array<double, kParts> pj{};

  Energy& operator+=(const Energy& more);
  double total() const;
};

// The packets that found an output idle, if they came at random times in `cycles`.
double starts_of(const ChannelActivity& output, Cycle cycles);

// What one channel's flits spent on its link.
double link_energy(const EnergyTable& table, const Topology& topology, Channel channel,
                   std::uint64_t flits);

// By node, over `cycles`. A link counts for the node that drives it.
std::vector<Energy> price_activity(const EnergyTable& table, const Topology& topology,
                                   const Config& config,
                                   const std::vector<ChannelActivity>& activity, Cycle cycles);

}  // namespace flitcube
