#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "sw/topology/channel_table.h"
#include "sw/topology/make_topology.h"

// Networks whose endpoints are all plugged into switches, and whose routes follow a rule. Switches
// are numbered from 0 here.
namespace flitcube {

// Writes a route, switch by switch.
class SwitchWalk {
 public:
  // Starts at the switch of the node `source`. `links` are those of make_switch_network(), and they
  // and `route` must outlive this.
  SwitchWalk(const ChannelTable& links, NodeId endpoints, NodeId source, Route& route);

  NodeId at() const { return node_ - endpoints_; }
  NodeId switch_of(NodeId endpoint) const {
    return links_.far_node(links_.id(endpoint, 0)) - endpoints_;
  }
  // To a neighbour.
  void go(NodeId next, VcClass vc_class = VcClass::kAny);
  // To an endpoint of the switch that it has reached.
  void leave(NodeId target, VcClass vc_class = VcClass::kAny);

 private:
  const ChannelTable& links_;
  NodeId endpoints_;
  NodeId node_;
  Route& route_;
};

struct SwitchPlan {
  // For each endpoint, its switch.
  std::vector<NodeId> homes;
  // From the lower switch, in any order. A pair that is given again is the same link.
  std::vector<Edge> links;
  // Takes a walk from any switch to that of the endpoint `target`, by routes that cannot deadlock.
  std::function<void(SwitchWalk&, NodeId target)> rule;
  // As Topology::routes_take_classes().
  bool takes_classes = false;
};

// `base` to the power of `exponent`, or else some number past kMaxNodes.
std::uint64_t bounded_power(unsigned base, unsigned exponent);
// Throws InputError if a network of that size is past a limit.
void require_within_limits(std::string_view name, std::uint64_t nodes, std::uint64_t ports);
// For `switches` with `each` consecutive endpoints.
std::vector<NodeId> consecutive_homes(NodeId switches, unsigned each);

// As in a graph, a switch's ports are in the order of its neighbours' numbers. If the rule takes
// classes and `vcs` is 1, the routes are a graph's too.
std::unique_ptr<Topology> make_switch_network(std::string name, SwitchPlan plan, unsigned vcs);

}  // namespace flitcube
