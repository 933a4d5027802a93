#pragma once

#include <array>
#include <span>
#include <vector>

#include "models/fabric/fabric.h"
#include "tb/measure/fabric_channels.h"

namespace flitcube {

// The flits a cycle that some routes put on each link, injection and ejection channel, and loop.
class ChannelLoads {
 public:
  // Which channels of a route to count.
  struct Parts {
    bool injection = true;
    bool links = true;
    bool ejection = true;
    bool loop = true;
  };

  // `fabric` must outlive the loads.
  explicit ChannelLoads(const Fabric& fabric);

  const Topology& topology() const { return channels_.fabric().topology(); }
  // Flipping address bits maps a healthy cube or BH onto itself, routes and all. So this many nodes
  // in a row are alike; 1 on other networks.
  NodeId alike_nodes() const { return NodeId{1} << alike_bits_; }

  // `flits[k]` of a packet enter the route's router k. With `for_alike`, the nodes that are like
  // `source` send likewise.
  void add(NodeId source, const Route& route, double packets, std::span<const double> flits,
           Parts parts, bool for_alike);

  // What is added from now on is in a second virtual network.
  void change_vnet() { first_class_ = kClassesOfVnet; }

  // The factor by which all loads can grow until a channel is full.
  double headroom() const;

 private:
  static constexpr unsigned kClassesOfVnet = 4;
  static constexpr unsigned kClasses = 2 * kClassesOfVnet;
  // For each class of virtual channel that is used: by node, then by channel.
  using Table = std::array<std::vector<double>, kClasses>;

  FabricChannels channels_;
  unsigned alike_bits_ = 0;
  unsigned first_class_ = 0;
  Table own_;
  // With one row for all nodes that are alike.
  Table alike_;
};

}  // namespace flitcube
