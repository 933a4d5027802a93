#pragma once

#include <array>
#include <cstdint>
#include <optional>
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

  std::array<double, kParts> pj{};

  Energy& operator+=(const Energy& more);
  double total() const;
};

// How often something that a table prices has happened.
struct RouterEvent {
  double EnergyTable::*price = nullptr;
  // Nothing for the change of data bits, which the parts that carry flits share.
  std::optional<Energy::Part> part;
  // For data bits: in flits of random data, more or fewer than there were flits.
  double count = 0;
};

// The first few are those of every flit: its write, read, crossing and grant.
inline constexpr std::size_t kEventsOfEachFlit = 4;
inline constexpr std::size_t kRouterEvents = 14;
using RouterEvents = std::array<RouterEvent, kRouterEvents>;

// Over the routers of so many `nodes` from `first` on.
RouterEvents events_at(const Topology& topology, const RouterConfig& router,
                       const std::vector<ChannelActivity>& activity, NodeId first, NodeId nodes);

// What one channel's flits spent on its link.
double link_energy(const EnergyTables& tables, const Topology& topology, const RouterConfig& router,
                   const std::vector<ChannelActivity>& activity, Channel channel);

// By node, over `cycles`. A link counts for the node that drives it.
std::vector<Energy> price_activity(const EnergyTables& tables, const Topology& topology,
                                   const Config& config,
                                   const std::vector<ChannelActivity>& activity, Cycle cycles);

}  // namespace flitcube
