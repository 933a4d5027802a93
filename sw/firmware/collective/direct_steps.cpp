// Each rank sends straight to the ranks that want its data, and to all of them at once. An
// all-reduce is a reduce-scatter and then an all-gather.
#include <bit>

#include "sw/firmware/collective/steps.h"

namespace flitcube {
namespace {

// The step of one rank that has the same block for all.
Step share_block(Rank rank, Rank owner) {
  Step result{.source = rank == owner ? kNoRank : owner, .from = {owner, 1}, .to = {owner, 1}};
  if (rank == owner) result.targets.push_back(kAllOthers);
  return result;
}

}  // namespace

Rank peer_in_turn(Rank ranks, Rank rank, unsigned turn) {
  return std::has_single_bit(ranks) ? rank ^ turn : (rank + turn) % ranks;
}

Step direct_step(const Collective& collective, Rank rank, unsigned step) {
  using enum Operation;
  const Operation operation = collective.operation;
  const Rank ranks = collective.ranks;
  if (operation == kBroadcast || operation == kAllGather) return share_block(rank, step);
  // The sums of an all-reduce are complete by now.
  if (step >= ranks - 1) return share_block(rank, step - (ranks - 1));

  const unsigned turn = step + 1;
  const Rank target = peer_in_turn(ranks, rank, turn);
  const Rank source = peer_in_turn(ranks, rank, std::has_single_bit(ranks) ? turn : ranks - turn);
  const auto sends = [&](Rank from, Rank to) {
    return (operation != kScatter || from == 0) && (operation != kGather || to == 0);
  };
  Step result{.source = sends(source, rank) ? source : kNoRank,
              .from = {operation == kGather ? rank : target, 1},
              .to = {operation == kGather || operation == kAllToAll ? rank : target, 1},
              .adds = collective.reduces()};
  if (sends(rank, target)) result.targets.push_back(target);
  return result;
}

}  // namespace flitcube
