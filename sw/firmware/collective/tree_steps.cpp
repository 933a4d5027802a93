// Data goes up a binomial tree to the root, or down from it, or first up and then down.
#include <algorithm>

#include "sw/firmware/collective/steps.h"

namespace flitcube {
namespace {

// Bruck's algorithm: a block covers the distance to its target one bit at a time.
Step all_to_all_step(Rank ranks, Rank rank, unsigned step) {
  const Rank span = Rank{1} << step;
  const Rank target = (rank + span) % ranks;
  Step result{.source = (rank + ranks - span) % ranks,
              .from = {rank, ranks, span, span},
              .to = {target, ranks, span, span},
              .most_blocks = ranks / 2};
  result.targets.push_back(target);
  return result;
}

}  // namespace

Step tree_step(const Collective& collective, Rank rank, unsigned step) {
  using enum Operation;
  const Operation operation = collective.operation;
  const Rank ranks = collective.ranks;
  if (operation == kAllToAll) return all_to_all_step(ranks, rank, step);
  const bool climbs =
      operation != kBroadcast && operation != kScatter && step < collective.dimensions();
  const Rank span = Rank{1} << (climbs ? step : step_count(collective) - 1 - step);
  const Rank parent = rank & ~(2 * span - 1);
  const Rank child = parent + span;

  const bool is_whole =
      climbs ? collective.reduces() : operation != kScatter && operation != kReduceScatter;
  Step result{.adds = climbs && is_whole, .most_blocks = is_whole ? collective.blocks() : span};
  if (child >= ranks) return result;
  result.from = result.to =
      is_whole ? Blocks{0, collective.blocks()} : Blocks{child, std::min(span, ranks - child)};
  const Rank sender = climbs ? child : parent;
  const Rank receiver = climbs ? parent : child;
  if (rank == sender) result.targets.push_back(receiver);
  if (rank == receiver) result.source = sender;
  return result;
}

}  // namespace flitcube
