#pragma once

#include "sw/topology/topology.h"

namespace flitcube {

// BH(h,k,s) of Bellaachia and Youssef, "Partitioning on the Banyan-Hypercube Networks": h levels,
// each a hypercube of s^k nodes, where level L joins level L+1 across base-s digit L. The
// paper does not say which digit; with this one its Definition 1 of a partition holds.
//
// The first ports cross the hypercube's dimensions. Then come s ports for the links above an even
// level and s for those above an odd one, by the bits that they flip in the digit. So a link has
// one port number at both ends, and two levels need only one group.
class BanyanHypercube final : public Topology {
 public:
  // Throws InputError with the rule that the shape breaks.
  BanyanHypercube(unsigned levels, unsigned digits, unsigned spread);
  // The network that has `geometry`, with no failed link. With one level it is a hypercube.
  explicit BanyanHypercube(const Geometry& geometry) : geometry_(geometry) {}

  std::string name() const override;
  NodeId node_count() const override { return geometry_.node_count(); }
  unsigned port_count() const override;
  std::optional<Geometry> geometry() const override { return geometry_; }
  std::optional<Channel> reverse(Channel channel) const override;

  // Flips, lowest first, the bits that no banyan link on the way can set; then changes level. Each
  // hop between levels sets one digit. For s = 2 and s = 4 that is a shortest path.
  void append_route(NodeId source, NodeId target, Route& route) const override;

 private:
  unsigned spread() const { return 1U << geometry_.digit_bits; }

  Geometry geometry_;
};

}  // namespace flitcube
