#pragma once

#include <cstdint>
#include <vector>

#include "sw/topology/topology.h"

namespace flitcube {

// A network with partitions, as a table: the planners look at each channel many times.
class Wiring {
 public:
  static constexpr NodeId kNoNode = ~NodeId{0};

  // `topology` must have a geometry, and outlive the table.
  explicit Wiring(const Topology& topology)
      : topology_(topology), geometry_(topology.geometry().value()), ports_(topology.port_count()) {
    neighbours_.reserve(std::size_t{geometry_.node_count()} * ports_);
    for (NodeId node = 0; node < geometry_.node_count(); ++node) {
      for (Port port = 0; port < ports_; ++port) {
        neighbours_.push_back(topology.reverse({node, port}).value_or(Channel{kNoNode}).node);
      }
    }
  }

  const Topology& topology() const { return topology_; }
  const Geometry& geometry() const { return geometry_; }
  unsigned ports() const { return ports_; }

  // Channels are numbered from 0, those without a link included.
  std::uint32_t channel_count() const { return neighbours_.size(); }
  std::uint32_t channel(NodeId node, Port port) const { return node * ports_ + port; }
  NodeId neighbour(NodeId node, Port port) const { return neighbours_[channel(node, port)]; }

  template <typename Visit>
  void for_each_neighbour(NodeId node, Visit&& visit) const {
    for (Port port = 0; port < ports_; ++port) {
      if (const NodeId next = neighbour(node, port); next != kNoNode) visit(port, next);
    }
  }

  unsigned level_of(NodeId node) const { return node >> geometry_.address_bits(); }

 private:
  const Topology& topology_;
  Geometry geometry_;
  unsigned ports_;
  std::vector<NodeId> neighbours_;
};

}  // namespace flitcube
