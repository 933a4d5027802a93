#pragma once

#include <optional>
#include <string>

#include "models/fabric/fabric.h"
#include "sw/base/random.h"

// The network and the traffic on which a router's energy is measured.
namespace flitcube {

// A 4-cube on which any number of links is used: the later ports double the first four. If its
// routers are switches, a third of their ports have endpoints instead.
class Rig final : public Topology {
 public:
  static constexpr NodeId kRouters = 16;

  // Every second link of the cube takes `cycles_per_flit`.
  Rig(const RouterConfig& router, unsigned links, unsigned cycles_per_flit = 1);

  NodeId first_router() const { return kRouters * plugs_; }
  // Of at most `hops` fields in the header, by rising ports, so it cannot deadlock.
  Route random_route(unsigned hops, Random& random) const;

  std::string name() const override { return "the rig for energy"; }
  NodeId node_count() const override { return first_router() + kRouters; }
  NodeId endpoint_count() const override { return plugs_ == 0 ? kRouters : first_router(); }
  bool has_router(NodeId node) const override { return node >= first_router(); }
  unsigned port_count() const override { return cube_ports_ + plugs_; }
  std::optional<Channel> reverse(Channel channel) const override;
  LinkTraits link_traits(Channel channel) const override;
  bool has_unequal_links() const override { return cycles_per_flit_ > 1; }
  void append_route(NodeId /*source*/, NodeId /*target*/, Route& /*route*/) const override {}

 private:
  unsigned plugs_;
  unsigned cube_ports_;
  unsigned cycles_per_flit_;
};

struct RigLoad {
  // Offered to each router, for each of its links.
  double flits_a_cycle = 0;
  unsigned shortest_packet = 1;
  unsigned longest_packet = 1;
  unsigned most_hops = 1;
  // Each source then has one route, so its heads are all alike.
  bool keeps_routes = false;
  // That a router on the way drops a copy, where that is safe.
  double copy_chance = 0;
  // All packets do, and then drop no copies.
  bool adapts = false;
};

class RigTraffic final : public Workload {
 public:
  // `fabric` is one of `rig`.
  RigTraffic(Fabric& fabric, const Rig& rig, RigLoad load, std::uint64_t seed);

  void on_wake(Cycle now) override;

 private:
  void send_from(NodeId source);
  void add_copies(NodeId source, Route& route, Random& random) const;

  Fabric& fabric_;
  const Rig& rig_;
  RigLoad load_;
  std::uint64_t seed_;
  Random random_;
};

}  // namespace flitcube
