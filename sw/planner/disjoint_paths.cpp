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

// Between partitions the bound is seldom far off, so the search starts there.
void add_rounds_until_apart(const CongestionPlanner& planner, std::vector<Connection>& paths,
                            unsigned count, WorkPhase& phase) {
  for (; !planner.separate(paths, count); count += 1 + count / 8) phase.advance(0, 0);
}

// Between lists it may be, so the search starts from a sound plan, and can stop at any time.
void drop_rounds_while_apart(const CongestionPlanner& planner, std::vector<Connection>& paths,
                             unsigned fewest, WorkPhase& phase) {
  unsigned count = planner.fit_in_turn(paths);
  if (is_too_large_to_search(paths.size(), std::size_t{count} * planner.wiring().node_count()))
    return;
  for (unsigned drop = 1 + count / 8; drop > 0 && count > fewest; phase.advance(0, 0)) {
    drop = std::min(drop, count - fewest);
    std::vector<Connection> fewer = paths;
    for (Connection& path : fewer) {
      if (path.round >= count - drop) path = {path.from, path.to};
    }
    if (planner.separate(fewer, count - drop)) {
      paths = std::move(fewer);
      count -= drop;
    } else {
      drop /= 2;
    }
  }
}

// One path for each mover, in as few rounds as it finds.
std::map<unsigned, Round> first_paths(const CongestionPlanner& planner,
                                      const std::vector<NodeMove*>& movers, double bound,
                                      WorkPhase& phase) {
  std::vector<Connection> paths;
  paths.reserve(movers.size());
  for (const NodeMove* const move : movers) {
    paths.push_back(path_to_try(*move, 0));
    paths.back().round = move->round;
  }
  if (planner.distances().healthy()) {
    add_rounds_until_apart(planner, paths, fewest_rounds(bound), phase);
  } else {
    drop_rounds_while_apart(planner, paths, fewest_rounds(bound), phase);
  }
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

std::vector<Edge> pairs_of(const std::vector<NodeMove*>& movers) {
  std::vector<Edge> pairs;
  pairs.reserve(movers.size());
  for (const NodeMove* const move : movers) pairs.emplace_back(move->from, move->to);
  return pairs;
}

bool is_too_large_to_search(std::size_t movers, std::size_t states) {
  return movers * states > 200'000'000;
}

unsigned plan_disjoint_paths(const CongestionPlanner& planner, const std::vector<NodeMove*>& movers,
                             double bound, unsigned most_paths, WorkPhase& phase) {
  std::map<unsigned, Round> rounds = first_paths(planner, movers, bound, phase);
  unsigned number = 0;
  for (auto& [unused, round] : rounds) {
    phase.advance(number, rounds.size());
    const double room =
        rounds.size() == 1 ? bound : flow_bound(planner.wiring(), pairs_of(round.movers));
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
