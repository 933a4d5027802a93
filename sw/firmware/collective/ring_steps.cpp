// Each message is one block, for the next rank round the ring.
#include "sw/firmware/collective/steps.h"

namespace flitcube {
namespace {

constexpr unsigned kNoBlock = ~0U;

unsigned block_to_pass_on(const Collective& collective, Rank rank, unsigned step) {
  const Rank ranks = collective.ranks;
  switch (collective.operation) {
    case Operation::kBroadcast:
      return rank + 1 < ranks && step - rank < collective.chunks ? step - rank : kNoBlock;
    case Operation::kScatter:
      return rank <= step ? ranks - 1 - (step - rank) : kNoBlock;
    case Operation::kGather:
      return rank > step ? rank - step : kNoBlock;
    case Operation::kAllGather:
      return (rank + ranks - step) % ranks;
    default:
      // A sum goes round once to its owner, and for all-reduce once more.
      return (rank + 2 * ranks - 1 - step) % ranks;
  }
}

// Blocks go straight to their targets. A rank's partner moves one place round the ring in each
// step.
Step swap_with_partner(Rank ranks, Rank rank, unsigned step) {
  const Rank partner = (step + ranks - rank) % ranks;
  Step result{.from = {partner, 1}, .to = {rank, 1}};
  if (partner == rank) return result;
  result.targets.push_back(partner);
  result.source = partner;
  return result;
}

}  // namespace

Step ring_step(const Collective& collective, Rank rank, unsigned step) {
  const Rank ranks = collective.ranks;
  if (collective.operation == Operation::kAllToAll) return swap_with_partner(ranks, rank, step);
  const unsigned block = block_to_pass_on(collective, rank, step);
  Step result{
      .from = {block, 1}, .to = {block, 1}, .adds = collective.reduces() && step + 1 < ranks};
  if (block != kNoBlock) result.targets.push_back((rank + 1) % ranks);
  const Rank before = (rank + ranks - 1) % ranks;
  if (block_to_pass_on(collective, before, step) != kNoBlock) result.source = before;
  return result;
}

}  // namespace flitcube
