// Ranks exchange across one dimension after another. Each strand starts with a dimension of its
// own, so together they keep every port busy: in step s, strand j crosses dimension (j + s) mod d.
// `butterfly` is the same with one strand. Its all-reduce swaps whole vectors, in half the steps,
// and its broadcast is that of `tree`.
#include <bit>

#include "sw/firmware/collective/steps.h"

namespace flitcube {
namespace {

// Johnsson and Ho's spanning binomial trees, of which no two share a channel. That of `strand`
// crosses its own dimension first, then the next ones in turn, and at last its own again.
class SpanningTree {
 public:
  SpanningTree(unsigned dimensions, unsigned strand) : dimensions_(dimensions), strand_(strand) {}

  // Of any rank but the root.
  Rank parent(Rank rank) const {
    for (unsigned later = dimensions_ - 1; is_inner(rank) && later > 0; --later) {
      const Rank bit = Rank{1} << (strand_ + later) % dimensions_;
      if ((rank & bit) != 0) return rank ^ bit;
    }
    return rank ^ (Rank{1} << strand_);
  }

  unsigned depth(Rank rank) const {
    return std::popcount(rank) + (rank == 0 || is_inner(rank) ? 0 : 2);
  }

 private:
  bool is_inner(Rank rank) const { return (rank >> strand_ & 1) != 0; }

  unsigned dimensions_;
  unsigned strand_;
};

Step broadcast_step(const Collective& collective, Rank rank, unsigned strand, unsigned step) {
  const SpanningTree tree(collective.dimensions(), strand);
  // Before the first chunk is here, this wraps round to a large number.
  const unsigned chunk = step - tree.depth(rank);
  Step result{.from = {chunk, 1}, .to = {chunk, 1}};
  if (rank != 0 && chunk + 1 < collective.chunks) result.source = tree.parent(rank);
  for (Rank bit = 1; bit < collective.ranks && chunk < collective.chunks; bit <<= 1) {
    const Rank next = rank ^ bit;
    if (next != 0 && tree.parent(next) == rank) result.targets.push_back(next);
  }
  return result;
}

}  // namespace

Step cube_step(const Collective& collective, Rank rank, unsigned strand, unsigned step) {
  using enum Operation;
  Operation operation = collective.operation;
  if (operation == kBroadcast) return broadcast_step(collective, rank, strand, step);
  const unsigned dimensions = collective.dimensions();
  if (operation == kAllReduce && collective.algorithm == Algorithm::kCube) {
    operation = step < dimensions ? kReduceScatter : kAllGather;
  }
  // The dimensions of `turns`, one bit each, counted from the strand's first.
  const auto rotated = [&](Rank turns) {
    return (turns << strand | turns >> (dimensions - strand)) & (collective.ranks - 1);
  };
  const Rank turn = Rank{1} << step % dimensions;
  const Rank bit = rotated(turn);
  const Rank peer = rank ^ bit;
  const Rank crossed = rotated(turn - 1);
  const Rank ahead = (collective.ranks - 1) & ~crossed;

  // A message holds the blocks whose index agrees with `owner` in the bits of `mask`.
  Rank mask = 0;
  Rank owner = peer;
  if (operation == kScatter || operation == kReduceScatter) mask = crossed | bit;
  if (operation == kAllToAll) mask = bit;
  if (operation == kGather || operation == kAllGather) {
    mask = ahead;
    owner = rank;
  }
  const auto sends = [&](Rank sender) {
    if (operation == kScatter) return (sender & ahead) == 0;
    return operation != kGather || (sender & (crossed | bit)) == bit;
  };
  Step result{.source = sends(peer) ? peer : kNoRank,
              .from = {0, collective.ranks, mask, owner & mask},
              .to = {0, collective.ranks, mask, (operation == kAllToAll ? rank : owner) & mask},
              .adds = operation == kReduceScatter || operation == kAllReduce,
              .most_blocks = collective.ranks >> std::popcount(mask)};
  if (sends(rank)) result.targets.push_back(peer);
  return result;
}

}  // namespace flitcube
