#pragma once

#include <vector>

#include "sw/base/context.h"
#include "sw/topology/channel_table.h"

namespace flitcube {

// The next hop towards each target, from each state: twice a node's number, plus one if the route
// may only descend from there.
class RouteTable {
 public:
  struct Step {
    Port port : 7 = 0;
    bool must_descend : 1 = false;
  };

  explicit RouteTable(NodeId nodes) : states_(2 * nodes), steps_(states_ * nodes) {}

  Step* steps_to(NodeId target) { return &steps_[target * states_]; }

  void append_route(const ChannelTable& wiring, NodeId source, NodeId target, Route& route) const {
    const Step* const steps = &steps_[target * states_];
    Step step;
    for (NodeId node = source; node != target; node = wiring.far_node(wiring.id(node, step.port))) {
      step = steps[2 * node + (step.must_descend ? 1 : 0)];
      route.push_back({step.port});
    }
  }

 private:
  std::size_t states_;
  std::vector<Step> steps_;
};

// Routes for any connected graph that cannot deadlock with one virtual channel. They take the
// graph's dimensions in order, and within each they first climb towards a root and then descend
// (up*/down*: Schroeder et al., "Autonet"). The best of several roots is kept.
// Only the routes between endpoints count as load. `topology` is not asked for a route.
RouteTable build_route_table(const Topology& topology, const Context& context);

}  // namespace flitcube
