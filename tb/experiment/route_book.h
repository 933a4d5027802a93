#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "sw/topology/channel_dependencies.h"
#include "tb/experiment/experiment.h"
#include "tb/experiment/scope.h"
#include "tb/migration/replan.h"

namespace flitcube {

// Whether `later` must wait until `earlier` has ended, since their moves have a node in common.
bool waits_for(const NamedWorkload& later, const NamedWorkload& earlier);

// Makes the routes of all workloads safe together. Routes of one policy cannot deadlock, so those
// who name none share one. Where a class of virtual channel can be spared, moves and two-legged
// policies get the lower one to themselves. A move then keeps only paths that close no cycle.
class RouteBook {
 public:
  // One of each for each workload; it settles their `routing` and `vc_class`. All must outlive the
  // book. Throws InputError if the policies that they name could deadlock together.
  RouteBook(const Experiment& experiment, std::vector<Needs*> needs,
            const std::vector<Scope*>& scopes, const Context& context);

  // Channels that can wait for each other because of routes that no policy gave; empty if none can.
  std::vector<Channel> cycle() const;
  // For sources that see no traffic.
  std::unique_ptr<Routing> routing_of(const Needs& needs) const;
  // The nodes of each place that a workload will have, by rank.
  std::vector<std::vector<NodeId>> places_of(const Needs& needs) const;
  // Whether it may meet packets of another workload.
  bool has_company(const NamedWorkload& workload) const;
  // For a workload that has moves. Ask once for each.
  Company company_of(const NamedWorkload& mover);

 private:
  using Indexes = std::vector<std::size_t>;

  bool may_overlap(const NamedWorkload& one, const NamedWorkload& other) const;
  bool is_only_mover(const NamedWorkload& mover) const;
  // Those that send by a policy or on routes of their own while `workload` runs.
  Indexes senders_beside(const NamedWorkload* workload) const;
  void spare_lower_class();
  void agree_on_routing(const std::vector<bool>& names_routing);
  void add_policy_routes(const Needs& needs, ChannelDependencies& graph) const;
  ChannelDependencies graph_of(const Indexes& senders, bool with_own_routes) const;

  const Experiment& experiment_;
  const Topology& network_;
  std::vector<Needs*> needs_;
  const Context& context_;
  // Those of all workloads; nothing if there are none.
  std::optional<ChannelDependencies> own_routes_;
  // Of all moves that may overlap.
  std::shared_ptr<ChannelDependencies> shared_;
};

}  // namespace flitcube
