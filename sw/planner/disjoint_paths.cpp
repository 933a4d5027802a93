#include "sw/planner/disjoint_paths.h"

#include <algorithm>
#include <map>

#include "sw/planner/flow/flow_bound.h"

namespace flitcube {
namespace {

struct Round {
  std::vector<NodeMove*> movers;
  // The first path of each mover, then the second of each, and so on.
  std::vector<Connection> paths;
};

Connection path_to_try(const NodeMove& move, std::size_t index) {
  return {move.from, move.to, index < move.routes.size() ? move.routes[index] : Route{}};
}

// One path for each mover, in as few rounds as it finds.
std::map<unsigned, Round> first_paths(const CongestionPlanner& planner,
                                      const std::vector<NodeMove*>& movers, double bound) {
  std::vector<Connection> paths;
  paths.reserve(movers.size());
  for (const NodeMove* const move : movers) {
    paths.push_back(path_to_try(*move, 0));
    paths.back().round = move->round;
  }
  unsigned count = fewest_rounds(bound);
  while (!planner.separate(paths, count)) count += 1 + count / 8;
  std::map<unsigned, Round> rounds;
  for (std::size_t index = 0; index < movers.size(); ++index) {
    Round& round = rounds[std::exchange(paths[index].round, 0)];
    round.movers.push_back(movers[index]);
    round.paths.push_back(std::move(paths[index]));
  }
  return rounds;
}

// One more path for every mover at a time, so that a failure leaves a sound plan.
void widen(const CongestionPlanner& planner, Round& round, unsigned paths_each) {
  for (unsigned index = 1; index < paths_each; ++index) {
    std::vector<Connection> wider = round.paths;
    for (const NodeMove* const move : round.movers) wider.push_back(path_to_try(*move, index));
    if (!planner.separate(wider)) return;
    round.paths = std::move(wider);
  }
}

}  // namespace

double flow_bound_of(const ChannelTable& wiring, const std::vector<NodeMove*>& movers) {
  std::vector<Edge> pairs;
  pairs.reserve(movers.size());
  for (const NodeMove* const move : movers) pairs.emplace_back(move->from, move->to);
  return flow_bound(wiring, pairs);
}

unsigned plan_disjoint_paths(const CongestionPlanner& planner, const std::vector<NodeMove*>& movers,
                             double bound, unsigned most_paths) {
  std::map<unsigned, Round> rounds = first_paths(planner, movers, bound);
  unsigned number = 0;
  for (auto& [unused, round] : rounds) {
    const double room = rounds.size() == 1 ? bound : flow_bound_of(planner.wiring(), round.movers);
    widen(planner, round, std::min(most_paths, static_cast<unsigned>(room)));
    for (NodeMove* const move : round.movers) {
      move->round = number;
      move->routes.clear();
    }
    for (std::size_t index = 0; index < round.paths.size(); ++index) {
      round.movers[index % round.movers.size()]->routes.push_back(round.paths[index].route);
    }
    ++number;
  }
  return number;
}

}  // namespace flitcube
