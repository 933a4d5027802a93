#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sw/routing/multicast.h"
#include "sw/topology/channel_dependencies.h"
#include "tb/experiment/experiment.h"
#include "tb/experiment/scope.h"
#include "tb/migration/replan.h"

namespace flitcube {

// Whether `later` must wait until `earlier` has ended, since their moves have a node in common.
bool waits_for(const NamedWorkload& later, const NamedWorkload& earlier);

// Makes the routes of all workloads safe together. Routes of one policy cannot deadlock, so those
// who name none share one. Two-legged policies, and moves whose paths would close a cycle, get the
// lower class of virtual channel to themselves, if the others can spare it. If not, a move gives up
// those paths. Virtual networks share no buffer, so each is judged by itself. Routes that a
// workload gives itself are never changed, and cycle() tells if they close one.
class RouteBook {
 public:
  // One of each for each workload; it settles their `routing` and `vc_class`. All must outlive the
  // book. Throws InputError if the policies that they name could deadlock together.
  RouteBook(const Experiment& experiment, std::vector<Needs*> needs, std::vector<Scope*> scopes,
            const Context& context);

  // Channels that can wait for each other because of routes that no policy gave; empty if none can.
  std::vector<Channel> cycle() const;
  // For sources that see no traffic.
  std::unique_ptr<Routing> routing_of(const Needs& needs) const;
  // The nodes of each place that a workload will have, by rank.
  std::vector<std::vector<NodeId>> places_of(const Needs& needs) const;
  // On what workloads have had to give up.
  const std::vector<std::string>& notices() const { return notices_; }
  // Whether it may meet packets of another workload.
  bool has_company(const NamedWorkload& workload) const {
    return meets_senders(workload) || meets_move(workload);
  }
  bool meets_senders(const NamedWorkload& workload) const {
    return !senders_beside(&workload).empty();
  }
  bool meets_move(const NamedWorkload& workload) const;
  // For a workload that has moves. Ask once for each.
  Company company_of(const NamedWorkload& mover);
  // Null if multicasts of that virtual network must go as copies.
  Multicaster* multicaster(unsigned vnet);

 private:
  using Indexes = std::vector<std::size_t>;

  struct VirtualNetwork {
    // Those of all workloads; nothing if there are none.
    std::optional<ChannelDependencies> own_routes;
    // Of all moves that may overlap.
    std::shared_ptr<ChannelDependencies> shared;
    std::optional<Multicaster> multicaster;
  };

  // Those that send by a policy or on routes of their own while `workload` runs.
  Indexes senders_beside(const NamedWorkload* workload) const;
  // Those of `workloads` that use one of `vnets`, which are one bit each.
  Indexes in_vnets(Indexes workloads, unsigned vnets) const;
  bool is_adaptive(unsigned vnet) const;
  bool has_move(unsigned vnet) const;
  void keep_to_escape(unsigned vnet, const std::vector<bool>& names_routing);
  void spare_lower_class();
  bool is_safe(unsigned vnet) const;
  void agree_on_routing(const std::vector<bool>& names_routing);
  void gather_own_routes();
  ChannelDependencies no_routes() const;
  void add_policy_routes(const Needs& needs, ChannelDependencies& graph) const;
  ChannelDependencies graph_of(const Indexes& senders, unsigned vnet, bool with_own_routes) const;

  const Experiment& experiment_;
  const Topology& network_;
  std::vector<Needs*> needs_;
  std::vector<Scope*> scopes_;
  // Those that each workload uses, one bit each.
  std::vector<unsigned> vnets_;
  const Context& context_;
  std::vector<std::string> notices_;
  bool has_gathered_ = false;
  std::array<VirtualNetwork, kMaxVnets> by_vnet_;
};

}  // namespace flitcube
