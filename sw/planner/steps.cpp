#include "sw/planner/steps.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "sw/planner/disjoint_paths.h"
#include "sw/planner/path_search.h"
#include "sw/topology/port_between.h"

namespace flitcube {
namespace {

constexpr unsigned kUsualExtraSteps = 16;

// The endpoints, and which are one step apart. A switch has no memory, so a step passes through.
class StepGraph {
 public:
  explicit StepGraph(const Topology& topology)
      : wiring_(topology), endpoints_(topology.endpoint_count()) {}

  NodeId size() const { return endpoints_; }

  template <typename Visit>
  void for_each_next(NodeId node, const Visit& visit) const {
    std::vector<bool> passed(wiring_.node_count() - endpoints_);
    walk(node, passed, visit);
  }

  std::vector<unsigned> steps_from(NodeId source) const {
    std::vector<bool> passed(wiring_.node_count() - endpoints_);
    std::vector<unsigned> steps(endpoints_, ChannelTable::kUnreachable);
    steps[source] = 0;
    std::vector<NodeId> queue{source};
    for (std::size_t front = 0; front < queue.size(); ++front) {
      walk(queue[front], passed, [&](NodeId next) {
        if (steps[next] != ChannelTable::kUnreachable) return;
        steps[next] = steps[queue[front]] + 1;
        queue.push_back(next);
      });
    }
    return steps;
  }

 private:
  template <typename Visit>
  void walk(NodeId node, std::vector<bool>& passed, const Visit& visit) const {
    for (std::vector<NodeId> switches;; node = switches.back(), switches.pop_back()) {
      wiring_.for_each_link(node, [&](ChannelId, NodeId far) {
        if (far < endpoints_) return visit(far);
        if (!passed[far - endpoints_]) switches.push_back(far);
        passed[far - endpoints_] = true;
      });
      if (switches.empty()) return;
    }
  }

  ChannelTable wiring_;
  NodeId endpoints_;
};

// A state, and the resource that it takes, is a node after so many steps.
std::optional<std::vector<Claim>> find_stops(const StepGraph& graph, const Distances& distances,
                                             const std::vector<NodeMove*>& movers, unsigned steps) {
  const NodeId nodes = graph.size();
  Negotiation negotiation(std::size_t{steps + 1} * nodes);
  PathSearch search(std::size_t{steps + 1} * nodes);
  std::vector<Claim> claims(movers.size());
  const bool settled = negotiation.settle(claims, [&](std::size_t index) {
    search.restart();
    search.start_at(movers[index]->from, 0, steps);
    return search.run([&](PathSearch::State state) {
      const unsigned done = state / nodes + 1;
      const auto go_to = [&](NodeId node, std::uint32_t toll) {
        if (distances.between(node, movers[index]->to) > steps - done) return;
        const Resource stop = done * nodes + node;
        search.step_to(stop, stop, negotiation.price(stop) + toll, steps - done);
      };
      // The toll makes waiting better than a pointless hop.
      go_to(state % nodes, 0);
      graph.for_each_next(state % nodes, [&](NodeId next) { go_to(next, 1); });
    });
  });
  if (!settled) return std::nullopt;
  return claims;
}

// Steps through switches may share channels, so they keep to the network's own routes.
void set_stops(const Topology& topology, NodeMove& move, const Claim& claim) {
  move.routes = {{}};
  NodeId node = move.from;
  for (const Resource stop : claim) {
    const NodeId next = stop % topology.endpoint_count();
    Route step;
    if (next != node) {
      const std::optional<Port> port = port_between(topology, node, next);
      step = port ? Route{{*port}} : without_classes(topology, "stepwise").route(node, next);
    }
    move.stops.push_back({next, step.size()});
    move.routes[0].insert(move.routes[0].end(), step.begin(), step.end());
    node = next;
  }
}

}  // namespace

const Topology& without_classes(const Topology& topology, std::string_view strategy) {
  if (!topology.routes_take_classes()) return topology;
  if (const Topology* const other = topology.in_one_class()) return *other;
  throw UnfitStrategy(fmt::format(
      "{} would take the routes of {}, which can deadlock without two classes of virtual channel, "
      "and a move keeps to the first; use multipath or single",
      strategy, topology.name()));
}

void plan_steps(const Topology& topology, const Distances& hops,
                const std::vector<NodeMove*>& movers, WorkPhase& phase) {
  const StepGraph graph(topology);
  std::optional<Distances> past_switches;
  if (graph.size() < topology.node_count()) {
    past_switches.emplace(pairs_of(movers), graph.size(),
                          [&](NodeId target) { return graph.steps_from(target); });
  }
  const Distances& distances = past_switches ? *past_switches : hops;
  unsigned fewest = 0;
  for (const NodeMove* const move : movers) {
    fewest = std::max(fewest, distances.between(move->from, move->to));
  }
  // Between lists, all the images may have to file through one link.
  const unsigned most = fewest + kUsualExtraSteps + (hops.healthy() ? 0 : movers.size());
  unsigned tried = 0;
  for (unsigned steps = fewest; steps <= most;
       steps += steps < fewest + kUsualExtraSteps ? 1 : 1 + steps / 4) {
    if (!hops.healthy() && is_too_large_to_search(movers.size(), std::size_t{steps} * graph.size()))
      break;
    phase.advance(0, 0);
    tried = steps;
    const auto claims = find_stops(graph, distances, movers, steps);
    if (!claims) continue;
    for (std::size_t index = 0; index < movers.size(); ++index) {
      set_stops(topology, *movers[index], (*claims)[index]);
    }
    return;
  }
  throw UnfitStrategy(
      tried == 0 ? "stepwise cannot search so large a move; use another strategy"
                 : fmt::format("stepwise finds no way, in up to {} steps, on which no node holds "
                               "two images; use another strategy",
                               tried));
}

}  // namespace flitcube
