#pragma once

#include <algorithm>
#include <bit>

#include "sw/topology/topology.h"

namespace flitcube {

// Port i crosses dimension i. Routes flip the lowest differing bit first.
class Hypercube final : public Topology {
 public:
  // Throws InputError past kMaxDimensions.
  explicit Hypercube(unsigned dimensions);

  std::string name() const override { return "cube:" + std::to_string(dimensions_); }
  NodeId node_count() const override { return NodeId{1} << dimensions_; }
  unsigned port_count() const override { return std::max(dimensions_, 1U); }
  std::optional<Geometry> geometry() const override { return Geometry{1, dimensions_, 1}; }

  std::optional<Channel> reverse(Channel channel) const override {
    if (channel.port >= dimensions_) return std::nullopt;
    return Channel{channel.node ^ NodeId{1} << channel.port, channel.port};
  }

  void append_route(NodeId source, NodeId target, Route& route) const override {
    for (NodeId flips = source ^ target; flips != 0; flips &= flips - 1) {
      route.push_back({static_cast<Port>(std::countr_zero(flips))});
    }
  }

 private:
  unsigned dimensions_;
};

}  // namespace flitcube
