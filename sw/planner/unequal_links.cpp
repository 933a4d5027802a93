#include "sw/planner/unequal_links.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>
#include <utility>

#include "sw/planner/congestion_planner.h"
#include "sw/planner/flow/flow_bound.h"
#include "sw/planner/round_packing.h"
#include "sw/planner/shares.h"

namespace flitcube {
namespace {

// A plan replaces a simpler one only if it saves this share of the time.
constexpr double kWorthSaving = 0.02;
// A node's image is cut into about so many pieces at most, so one more or less matters little.
constexpr double kMostPieces = 48;
constexpr double kMostRounds = 64;
// Small images gain little from a long search.
constexpr double kPassesAPiece = 32;
constexpr double kMostPasses = 400;

// A move ends when its slowest path does, so each path first gets the share of the image that it
// can carry in the same time as the others. That may not be enough: a send holds its whole route
// while it runs at the rate of the slowest link, so it can waste fast links, and leave another node
// only slow ones. The nodes then take turns on the good channels, in rounds, over the paths that
// fractional_flow() met. If that gives up, as on a very large move, the first paths stay.
//
// Under `single` and on one-port routers, a node's one path shuns as many slow links as it can.
// `ecube` and `stepwise` keep their routes. The bound is the lesser of those by flow and by tolls,
// and leaves out headers, one-port routers and copies out of spare buffers.
class LinkAwarePlanner {
 public:
  LinkAwarePlanner(const Topology& topology, const Distances& distances, const SendTiming& timing,
                   ByteCount bytes, MovePlan& plan)
      : distances_(distances),
        wiring_(topology),
        timing_(timing),
        bytes_(bytes),
        first_(plan),
        best_(plan) {
    for (const NodeMove& move : plan.moves) {
      if (move.from != move.to) pairs_.emplace_back(move.from, move.to);
    }
  }

  void plan() {
    double bound = flow_bound(wiring_, pairs_, timing_.rates);
    if (first_.strategy == Strategy::kMultipath || first_.strategy == Strategy::kSingle) {
      best_cycles_ = fits(first_) ? planned_cycles(first_, timing_, bytes_) : kNever;
      if (first_.strategy == Strategy::kSingle || timing_.one_port) {
        try_fast_single_paths();
      } else {
        consider(first_);
        if (rate_of(first_) < bound * (1 - kWorthSaving)) bound = try_new_paths(bound);
      }
    }
    best_.rate_bound = bound;
  }

 private:
  bool fits(const MovePlan& plan) const {
    return std::ranges::all_of(plan.moves, [&](const NodeMove& move) {
      return std::ranges::all_of(
          move.routes, [&](const Route& route) { return route.size() <= timing_.max_hops; });
    });
  }

  void consider(MovePlan plan) {
    if (!fits(plan)) return;
    share_by_time(plan, timing_, bytes_);
    const Cycle cycles = planned_cycles(plan, timing_, bytes_);
    if (static_cast<double>(cycles) >= static_cast<double>(best_cycles_) * (1 - kWorthSaving)) {
      return;
    }
    best_ = std::move(plan);
    best_cycles_ = cycles;
  }

  // Flits a cycle of the slowest node, if all rounds are equally long.
  double rate_of(const MovePlan& plan) const {
    double least = std::numeric_limits<double>::infinity();
    for (const NodeMove& move : plan.moves) {
      double rate = 0;
      for (const Route& route : move.routes) {
        rate += route_rate(wiring_, timing_.rates, move.from, route);
      }
      if (move.from != move.to) least = std::min(least, rate);
    }
    return least / plan.rounds;
  }

  // `first_`, with `fill(pair, move)` giving each node that moves its routes.
  template <typename Fill>
  MovePlan rerouted(unsigned rounds, const Fill& fill) const {
    MovePlan plan = first_;
    plan.rounds = rounds;
    std::size_t pair = 0;
    for (NodeMove& move : plan.moves) {
      move = {move.from, move.to};
      if (move.from != move.to) fill(pair++, move);
    }
    return plan;
  }

  // Leaves out ever more of the slow links, for as long as each node still finds a path of its own.
  void try_fast_single_paths() {
    ChannelTable fast = wiring_;
    std::vector<Connection> paths;
    double slowest = 1;
    for (const NodeMove& move : first_.moves) {
      if (move.from != move.to) paths.push_back({move.from, move.to, move.routes[0]});
      for (const Route& route : move.routes) {
        slowest = std::min(slowest, route_rate(wiring_, timing_.rates, move.from, route));
      }
    }
    while (true) {
      for (ChannelId id = 0; id < fast.id_count(); ++id) {
        if (timing_.rates[id] <= slowest) fast.disconnect(fast.channel(id));
      }
      for (Connection& path : paths) {
        if (fast.working_hops(path.from, path.route) < path.route.size()) path.route.clear();
      }
      if (flow_bound(fast, pairs_) < 1 || !CongestionPlanner(fast, distances_).separate(paths))
        return;
      consider(rerouted(
          1, [&](std::size_t pair, NodeMove& move) { move.routes = {paths[pair].route}; }));
      slowest = 1;
      for (const Connection& path : paths) {
        slowest = std::min(slowest, route_rate(wiring_, timing_.rates, path.from, path.route));
      }
    }
  }

  // Returns a tighter bound.
  double try_new_paths(double bound) {
    const double pieces = std::max(pieces_of_an_image(), 1.0);
    const auto passes = static_cast<unsigned>(std::min(kPassesAPiece * pieces, kMostPasses));
    FractionalFlow flow = fractional_flow(wiring_, timing_.rates, pairs_, bound, passes);
    if (flow.paths.empty()) return bound;
    for (std::vector<RatedPath>& paths : flow.paths) {
      std::erase_if(paths,
                    [&](const RatedPath& path) { return path.channels.size() > timing_.max_hops; });
      if (paths.empty()) return flow.bound;
    }
    const double paths_at_once = flow.bound / flow.mean_rate;
    const double fewest = std::ceil(1 / paths_at_once - kWorthSaving);
    const double wanted = std::min(std::round(pieces / paths_at_once), kMostRounds);
    for (const double rounds : std::set{std::max(fewest, 1.0), std::max({fewest, wanted, 1.0})}) {
      if (rate_of(best_) >= flow.bound * (1 - kWorthSaving)) break;
      try_rounds(flow, static_cast<unsigned>(rounds));
    }
    return flow.bound;
  }

  // Each round pays the fixed time of a send, and the last piece of an image is half wasted. The
  // sum of the two losses is least at about the square root of their ratio.
  double pieces_of_an_image() const {
    const std::size_t hops = std::min<std::size_t>(distances_.longest(), timing_.max_hops);
    const double fixed = static_cast<double>(timing_.send_cycles(hops, 1));
    const double streaming = static_cast<double>(timing_.send_cycles(hops, bytes_)) - fixed;
    return std::min(std::sqrt(streaming / fixed / 2), kMostPieces);
  }

  void try_rounds(const FractionalFlow& flow, unsigned rounds) {
    std::vector<std::vector<Turn>> turns = pack_rounds(flow, rounds);
    if (turns.empty()) return;
    consider(rerouted(rounds, [&](std::size_t pair, NodeMove& move) {
      std::ranges::stable_sort(turns[pair], {}, &Turn::round);
      for (const Turn turn : turns[pair]) {
        Route& route = move.routes.emplace_back();
        for (const ChannelId id : turn.path->channels) route.push_back({wiring_.channel(id).port});
        move.shares.push_back({turn.round});
      }
    }));
  }

  const Distances& distances_;
  ChannelTable wiring_;
  const SendTiming& timing_;
  ByteCount bytes_;
  const MovePlan first_;
  std::vector<Edge> pairs_;
  MovePlan& best_;
  Cycle best_cycles_ = kNever;
};

}  // namespace

void adapt_to_links(const Topology& topology, const Distances& distances, const SendTiming& timing,
                    ByteCount bytes, MovePlan& plan) {
  LinkAwarePlanner(topology, distances, timing, bytes, plan).plan();
}

}  // namespace flitcube
