#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "models/fabric/fabric.h"
#include "sw/base/random.h"
#include "sw/routing/routing.h"

namespace flitcube {

class ChannelDependencies;
struct Experiment;
class Scope;

// The routes that a workload may take, for the one check of all routes against deadlock. As it
// comes, it stands for the experiment's routing between any two endpoints.
struct Needs {
  using PairVisitor = std::function<void(NodeId source, NodeId target)>;
  struct RouteVisitor {
    // As in Packet.
    void operator()(NodeId source, const Route& route,
                    std::optional<std::uint8_t> vnet = {}) const {
      visit(source, route, vnet);
    }

    std::function<void(NodeId, const Route&, std::optional<std::uint8_t>)> visit;
  };

  // Empty leaves the policy to the experiment.
  std::string routing;
  bool takes_routing = true;
  // As in RoutingContext. The experiment may choose one, to keep workloads from deadlock.
  std::optional<VcClass> vc_class;
  // It keeps to these nodes, or to wherever this job is, or else it may use all.
  std::vector<NodeId> nodes;
  std::string job;
  // If only some of those nodes send to each other, visits them.
  std::function<void(const Experiment&, const std::vector<NodeId>& nodes, const PairVisitor&)>
      pairs;
  // Visits the routes that no policy gives.
  std::function<void(Scope&, const RouteVisitor&)> own_routes;
  // The virtual networks that it uses beside its own, one bit each.
  std::function<unsigned()> further_vnets;
  // For a move: whether all its paths are safe beside these routes.
  std::function<bool(const Topology&, const ChannelDependencies&)> keeps_paths_beside;
};

// A workload's share of an experiment. What it sends through this is measured: it gets the figures
// of `traffic`, and with a Load also the search for saturation and the diagnosis.
class Scope {
 public:
  virtual Fabric& fabric() = 0;
  // For packets and Machines that the workload gives to the fabric itself.
  virtual Account account() const = 0;
  // The Load's, which the search for saturation varies; 0 without one.
  virtual double rate() const = 0;
  // It follows from the seed and the workload's name.
  virtual Random& random() = 0;

  // An endless workload is no longer woken once it should stop, and its sends are dropped.
  virtual void wake_at(Cycle cycle) = 0;
  // On a route of its routing. Each send costs node.startup_cycles.
  virtual void send(NodeId source, NodeId target, std::uint32_t payload_flits,
                    std::uint64_t label = 0) = 0;
  // The same to each of `targets`, which differ: on few routes if the routers can drop copies, and
  // otherwise on one for each. It hears of each target's delivery, and each route is measured.
  virtual void multicast(NodeId source, std::span<const NodeId> targets,
                         std::uint32_t payload_flits, std::uint64_t label = 0) = 0;
  // On a route of its own, which Needs::own_routes should visit.
  virtual void send(const Packet& packet) = 0;

 protected:
  ~Scope() = default;
};

}  // namespace flitcube
