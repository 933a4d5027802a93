#include "sw/planner/shares.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace flitcube {
namespace {

// A send takes `fixed` cycles, and then carries `bytes_a_cycle`.
struct Pace {
  std::size_t route = 0;
  double fixed = 0;
  double bytes_a_cycle = 0;
};

std::vector<Pace> paces_of(const NodeMove& move, const SendTiming& timing) {
  std::vector<Pace> paces;
  for (std::size_t index = 0; index < move.routes.size(); ++index) {
    const Cycle least = timing.cycles_over(move.from, move.routes[index], 1);
    const Cycle most = timing.cycles_over(move.from, move.routes[index], kMaxImageBytes);
    paces.push_back(
        {index, static_cast<double>(least), kMaxImageBytes / static_cast<double>(most - least)});
  }
  return paces;
}

// Routes join in the order of their fixed times, for as long as the others have not finished.
double finishing_time(std::vector<Pace> paces, double bytes) {
  std::ranges::sort(paces, {}, &Pace::fixed);
  double time = paces[0].fixed + 1;
  double bytes_a_cycle = 0;
  for (const Pace& pace : paces) {
    if (pace.fixed >= time) break;
    bytes += pace.fixed * pace.bytes_a_cycle;
    bytes_a_cycle += pace.bytes_a_cycle;
    time = bytes / bytes_a_cycle;
  }
  return time;
}

}  // namespace

void share_by_time(MovePlan& plan, const SendTiming& timing, ByteCount bytes) {
  const double whole = std::max(bytes, 1U);
  plan.self_routed = false;
  for (NodeMove& move : plan.moves) {
    if (move.routes.empty()) continue;
    const std::vector<Pace> paces = paces_of(move, timing);
    const double time = finishing_time(paces, whole);
    NodeMove shared{move.from, move.to};
    for (const Pace& pace : paces) {
      if (pace.fixed >= time) continue;
      shared.routes.push_back(move.routes[pace.route]);
      shared.shares.push_back(
          {move.share(pace.route).round, (time - pace.fixed) * pace.bytes_a_cycle / whole});
    }
    shared.round = shared.shares[0].round;
    move = std::move(shared);
  }
}

Cycle planned_cycles(const MovePlan& plan, const SendTiming& timing, ByteCount bytes) {
  std::vector<Cycle> rounds(plan.rounds);
  for (const NodeMove& move : plan.moves) {
    for (std::size_t index = 0; index < move.routes.size(); ++index) {
      const RouteShare share = move.share(index);
      const auto part = static_cast<ByteCount>(std::ceil(share.fraction * bytes));
      rounds[share.round] =
          std::max(rounds[share.round], timing.cycles_over(move.from, move.routes[index], part));
    }
  }
  return std::accumulate(rounds.begin(), rounds.end(), Cycle{0});
}

}  // namespace flitcube
