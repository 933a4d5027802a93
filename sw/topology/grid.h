#pragma once

#include <cstdint>

#include "sw/topology/topology.h"

namespace flitcube {

// The k-ary n-mesh or torus. Node numbers are coordinates in base k, ports 2d and 2d+1 step up and
// down dimension d, and routes finish the lowest dimension first.
class Grid final : public Topology {
 public:
  enum class Kind : std::uint8_t {
    kMesh,
    // No route passes through coordinate 0 of a ring, so one virtual channel is enough.
    kTorus,
    // Shortest routes. Those that wrap around a ring take the upper virtual channels there, and
    // the others the lower ones, so this needs two or more.
    kTorusWithClasses,
  };

  // Throws InputError unless side >= 2 and dimensions >= 1, and past kMaxNodes.
  Grid(unsigned side, unsigned dimensions, Kind kind);

  std::string name() const override;
  NodeId node_count() const override { return strides_.back(); }
  unsigned port_count() const override { return 2 * dimensions_; }
  std::optional<Channel> reverse(Channel channel) const override;
  void append_route(NodeId source, NodeId target, Route& route) const override;

 private:
  bool wraps(unsigned from, unsigned to) const;

  unsigned side_;
  unsigned dimensions_;
  Kind kind_;
  std::vector<NodeId> strides_{1};
};

}  // namespace flitcube
