#pragma once

#include <cstdint>

#include "sw/topology/topology.h"

namespace flitcube {

// A mesh or torus. A node's number has its coordinates as digits, the lowest dimension's last.
// Ports 2d and 2d+1 step up and down dimension d, and routes finish the lowest dimension first.
class Grid final : public Topology {
 public:
  enum class Kind : std::uint8_t {
    kMesh,
    // No route passes through coordinate 0 of a ring, so one virtual channel is enough.
    kTorus,
    // Shortest routes, which need two or more virtual channels. On each ring a route keeps to one
    // class, and neither class closes the ring.
    kTorusWithClasses,
  };

  // A side of 2 has one link even in a torus. Throws InputError for a side of 0, and past
  // kMaxNodes or kMaxPorts.
  Grid(const std::vector<unsigned>& sides, Kind kind);

  std::string name() const override { return name_; }
  NodeId node_count() const override { return nodes_; }
  unsigned port_count() const override { return 2 * axes_.size(); }
  std::optional<Channel> reverse(Channel channel) const override;
  void append_route(NodeId source, NodeId target, Route& route) const override;
  bool routes_take_classes() const override;
  std::vector<unsigned> sides() const override;

 private:
  struct Axis {
    unsigned side;
    NodeId stride;
    bool is_ring;

    unsigned coordinate(NodeId node) const { return node / stride % side; }
  };

  bool wraps(const Axis& axis, NodeId source, NodeId target) const;

  std::string name_;
  Kind kind_;
  std::vector<Axis> axes_;
  NodeId nodes_ = 1;
};

// Whether a dimension of `grid`, which has sides() and no failed link, closes into rings.
inline bool has_rings(const Topology& grid, unsigned dimension) {
  return grid.reverse({0, static_cast<Port>(2 * dimension + 1)}).has_value();
}

}  // namespace flitcube
