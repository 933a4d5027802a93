#include <algorithm>
#include "sw/firmware/sending.h"
#include "sw/planner/move_plan.h"

namespace flitcube {
namespace {

PlannedImage shared_equally(const NodeMove& move, ByteCount bytes) {
  PlannedImage image{move.from, move.to, bytes};
  const auto shares = static_cast<unsigned>(move.routes.size());
  for (unsigned share = 0; share < shares; ++share) {
    const ByteCount start = share_start(bytes, share, shares);
    const ByteCount size = share_start(bytes, share + 1, shares) - start;
    if (size > 0) image.sends.push_back({move.routes[share], start, size});
  }
  return image;
}

void add_shares(std::vector<PlannedMove>& phases, const NodeMove& move, ByteCount bytes) {
  PlannedImage* part = nullptr;
  unsigned round = 0;
  double fraction = 0;
  ByteCount start = 0;
  for (std::size_t index = 0; index < move.routes.size(); ++index) {
    const RouteShare share = move.shares[index];
    fraction += share.fraction;
    const bool is_last = index + 1 == move.routes.size();
    const auto end = is_last ? bytes : std::min(bytes, static_cast<ByteCount>(fraction * bytes));
    if (end == start) continue;
    if (part == nullptr || share.round != round) {
      if (part != nullptr) part->goes_on = true;
      round = share.round;
      part = &phases[round].images.emplace_back(PlannedImage{move.from, move.to, bytes});
      part->has_begun = start != 0;
    }
    part->sends.push_back({move.routes[index], start, end - start});
    start = end;
  }
}

// An image that waits is looped back, since every step passes it from one relay buffer to another.
void add_steps(std::vector<PlannedMove>& phases, const NodeMove& move, ByteCount bytes) {
  phases.resize(move.stops.size());
  auto hop = move.routes[0].begin();
  NodeId node = move.from;
  for (unsigned step = 0; step < move.stops.size(); ++step) {
    const auto [next, hops] = move.stops[step];
    const Route route(hop, hop + static_cast<std::ptrdiff_t>(hops));
    hop += std::ssize(route);
    phases[step].images.push_back({node, next, bytes, {{route, 0, bytes}}});
    phases[step].step = step;
    phases[step].steps = move.stops.size();
    node = next;
  }
}

}  // namespace

Schedule schedule_of(const MovePlan& plan, ByteCount bytes) {
  if (plan.self_routed) {
    return {SelfRoutedMove{plan.from.partition.value(), plan.to.partition.value(), plan.strategy,
                           bytes}};
  }
  std::vector<PlannedMove> phases(plan.rounds);
  for (const NodeMove& move : plan.moves) {
    if (!move.stops.empty()) {
      add_steps(phases, move, bytes);
    } else if (!move.shares.empty() && bytes != 0) {
      add_shares(phases, move, bytes);
    } else if (!move.routes.empty()) {
      phases[move.round].images.push_back(shared_equally(move, bytes));
    }
  }
  return {std::make_move_iterator(phases.begin()), std::make_move_iterator(phases.end())};
}

}  // namespace flitcube
