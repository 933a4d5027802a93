#pragma once

#include <atomic>
#include <mutex>
#include <optional>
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
// (up*/down*: Schroeder et al., "Autonet"). On a mesh that is XY routing. Each target gets the
// cheapest such routes, where a busy channel costs a little more than an idle one. Only the routes
// between endpoints count as load. The best of several roots is kept.
//
// The routes need not be shortest: each ring of a torus has a node that none passes through. On a
// large irregular graph they crowd the channels near the root. `topology` is not asked for a route.
RouteTable build_route_table(const Topology& topology, const Context& context);

// Whether some endpoint's route to `target` in that table is sure to be longer than need be. That
// is often plain from the turns that it rules out, in far less time than it takes to build.
bool table_must_go_round(const Topology& topology, NodeId target);

// That table, built when a route is first asked for, on whichever thread.
class LazyRouteTable {
 public:
  // Both must last until then.
  LazyRouteTable(const Topology& topology, const Context& context)
      : topology_(topology), context_(context) {}

  const RouteTable& get() const {
    const RouteTable* const table = built_.load(std::memory_order_acquire);
    return table != nullptr ? *table : build();
  }

 private:
  const RouteTable& build() const;

  const Topology& topology_;
  const Context& context_;
  mutable std::mutex mutex_;
  mutable std::optional<RouteTable> table_;
  mutable std::atomic<const RouteTable*> built_ = nullptr;
};

}  // namespace flitcube
