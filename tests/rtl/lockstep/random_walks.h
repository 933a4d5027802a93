#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "models/fabric/fabric.h"
#include "sw/base/random.h"

namespace flitcube {

// Four nodes with any number of ports, so that a large router needs no large network.
class Tetrahedron final : public Topology {
 public:
  explicit Tetrahedron(unsigned ports) : ports_(ports) {}

  std::string name() const override { return "tetrahedron"; }
  NodeId node_count() const override { return 4; }
  unsigned port_count() const override { return ports_; }
  std::optional<Channel> reverse(Channel channel) const override {
    return Channel{channel.node ^ (1U + channel.port % 3), channel.port};
  }
  void append_route(NodeId source, NodeId target, Route& route) const override;

 private:
  unsigned ports_;
};

// How often each thing worth testing has happened.
using Tally = std::map<std::string, std::uint64_t>;

// Keeps a fabric supplied with packets that wander at random, until `end`. The load and the lengths
// of packets are drawn once, so each instance is traffic of another kind.
//
// Three instances in four keep packets waiting at the sources, on routes that cannot deadlock. The
// others send a few on long routes, with headers of up to three flits, until they arrive or
// deadlock. Every hop asks for a random class of virtual channel. Where the router has them,
// packets also take random virtual networks, drop copies or have adaptive headers.
class RandomWalks final : public Workload {
 public:
  RandomWalks(Fabric& fabric, Random random, Cycle end, Tally& tally);

  void on_wake(Cycle now) override;
  void on_delivery(const Delivery& delivery) override;

 private:
  void refill();
  void send();
  Route walk(NodeId source, std::size_t most_hops);
  void leave_order_to_routers(Route& route) const;
  void drop_copies(NodeId source, Route& route);

  Fabric& fabric_;
  Random random_;
  Cycle end_;
  Tally& tally_;
  // Without it walks climb `ranks_`, which rules out deadlock and keeps them short.
  bool may_deadlock_;
  std::uint64_t backlog_;
  std::uint32_t longest_payload_;
  std::vector<std::uint64_t> ranks_;
};

// One-flit packets that left a router in the cycle after the tail of a packet from another input.
std::uint64_t count_tailgaters(const Trace& trace);

}  // namespace flitcube
