#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sw/compaction/compaction_network.h"
#include "sw/topology/measures/healthy_distances.h"

namespace flitcube {

// A stretch of time in which each channel carries at most one send.
class Slot {
 public:
  // With `one_port`, a node also sends at most once and receives at most once.
  Slot(const CompactionNetwork& network, std::size_t max_hops, bool one_port);

  // Frees every channel.
  void begin_next();

  // Takes a short route over free channels, fast ones if it can, if a search of bounded effort
  // finds one. The first call of a slot always succeeds.
  std::optional<Route> book(NodeId source, NodeId target);

 private:
  struct NodeState {
    // One bit a port.
    std::uint64_t taken = 0;
    // The last search that reached this node, and how.
    std::uint32_t search = 0;
    NodeId previous = 0;
    std::uint8_t hops = 0;
    Port port = 0;
    bool sends = false;
    bool receives = false;
  };

  std::optional<Route> search(NodeId source, NodeId target, double least_rate);
  void take(NodeId source, const Route& route);
  Route route_found(NodeId target) const;

  const CompactionNetwork& network_;
  HealthyDistances distances_;
  std::size_t max_hops_;
  bool one_port_;
  // The least rate that each search allows, in turn.
  std::vector<double> least_rates_;
  // The nodes that this slot's routes touch.
  std::vector<NodeId> touched_;
  std::vector<NodeState> nodes_;
  std::uint32_t searches_ = 0;
  // Nodes still to expand, by priority.
  std::vector<std::vector<NodeId>> frontier_;
};

}  // namespace flitcube
