#pragma once

#include <vector>

#include "sw/base/context.h"
#include "sw/base/input_error.h"
#include "sw/firmware/cube_paths.h"
#include "sw/planner/schedule.h"
#include "sw/planner/send_timing.h"
#include "sw/topology/place.h"

namespace flitcube {

// What one route carries of its node's image, and when.
struct RouteShare {
  unsigned round = 0;
  double fraction = 0;

  friend bool operator==(const RouteShare&, const RouteShare&) = default;
};

// Where an image is after a step, and how many hops of its route took it there: none if it waited.
struct StepEnd {
  NodeId node = 0;
  std::size_t hops = 0;

  friend bool operator==(const StepEnd&, const StepEnd&) = default;
};

struct NodeMove {
  NodeId from = 0;
  NodeId to = 0;
  // None if the node stays where it is.
  std::vector<Route> routes;
  // The first in which it sends. No two routes of a round share a channel.
  unsigned round = 0;
  // For a `stepwise` move that the host planned, one for each step.
  std::vector<StepEnd> stops;
  // One for each route, in the order of their rounds; none if they carry equal shares in `round`.
  std::vector<RouteShare> shares;

  RouteShare share(std::size_t route) const {
    return shares.empty() ? RouteShare{round, 1 / static_cast<double>(routes.size())}
                          : shares[route];
  }

  friend bool operator==(const NodeMove&, const NodeMove&) = default;
};

// The routes of one job's move.
struct MovePlan {
  Place from;
  Place to;
  Strategy strategy = Strategy::kMultipath;
  // One for each of `from.nodes`, in that order.
  std::vector<NodeMove> moves;
  // The nodes can work these routes out for themselves, level by level, from a CubeMove.
  bool self_routed = false;
  unsigned rounds = 1;
  // The fewest routes that a moving node has.
  unsigned paths_per_node = 0;
  // In no plan does every moving node send more flits a cycle.
  double rate_bound = 0;
  // In none has each more paths; below 1, the move needs rounds. On equal links the two are equal.
  double path_bound = 0;
};

// Another strategy may serve. The message starts with the name of the one that does not.
struct UnfitStrategy : InputError {
  using InputError::InputError;
};

// On a hypercube with no failed link, the nodes find their paths by the rule of cube_paths.h.
// Elsewhere the host searches for the paths of all nodes at once, up to the flow bound. If the job
// keeps its levels, the search starts from the rule's paths, and where it changes none of them the
// nodes still route themselves. The search limits its work, so it may miss the best plan, but
// it depends on no seed.
//
// The places may overlap. Only where links are unequal does the best plan depend on the images'
// size. Throws InputError if the places differ in size or shape, or UnfitStrategy.
MovePlan plan_move(const Topology& topology, const Place& from, const Place& to, Strategy strategy,
                   const SendTiming& timing = {}, ByteCount bytes = 0,
                   const Context& context = kNoContext);
MovePlan plan_move(const Topology& topology, const Partition& from, const Partition& to,
                   Strategy strategy, const SendTiming& timing = {}, ByteCount bytes = 0,
                   const Context& context = kNoContext);

// The phases that carry `plan` out for images of `bytes`.
Schedule schedule_of(const MovePlan& plan, ByteCount bytes);

}  // namespace flitcube
