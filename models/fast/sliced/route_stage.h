#pragma once

#include <utility>

#include "models/fast/sliced/counters.h"
#include "models/fast/sliced/priority.h"
#include "models/fast/sliced/vc_picker.h"

// What router/route_stage.h and router/copier.h do for each row of inputs.
namespace flitcube::sliced {

// Clears what the last packet has left, where a new head has come to the front.
template <typename Block, typename Bits>
void forget_packet(const Block& block, Bits* in, const Bits& fresh) {
  const RowLayout& layout = block.layout();
  in[kKnown] |= fresh;
  if (!block.parts.bars_vcs) return;
  Block::each(layout.vcs, [&](unsigned vc) { in[layout.barred + vc] &= ~fresh; });
  if (layout.adaptive_links == 0) return;
  in[kAdaptive] &= ~fresh;
  in[kNoEscape] &= ~fresh;
  for (unsigned link = 0; link < layout.adaptive_links; ++link)
    in[layout.open_links + link] &= ~fresh;
}

// Sorts the front flits into bodies, heads that are ripe, and those that ask for nothing yet.
// Returns the second.
template <typename Block, typename Bits = typename Block::Bits>
Bits sort_fronts(const Block& block, unsigned group, unsigned row) {
  const PlaneShape& shape = block.shape;
  const RowLayout& layout = block.layout();
  Bits* const in = block.input(group, row);
  Bits front = in[kHasFlit] & block.at_router(group);
  if (Block::uncommon(shape.router.multicast)) {
    const Bits is_due = front & in[kCopies] & ~in[kCopied];
    in[kAside] = shape.router.shares_crossbar_inputs() ? Bits{} : is_due & in[kHolding];
    in[kForCopy] = is_due & ~in[kAside];
    front &= ~in[kSent];
  }
  Bits ripe = front & ~in[kConnected];
  if (Block::uncommon(shape.router.switching == Switching::kStoreAndForward)) {
    ripe &= exceeds([&](unsigned bit) { return in[layout.count + bit]; }, in + layout.rest,
                    shape.count_bits);
  }
  // Plane n: it has stood for more than n cycles.
  for (unsigned cycle = 0; cycle < shape.stand_cycles; ++cycle) {
    ripe &= std::exchange(in[layout.stood + cycle], ripe);
  }
  in[kBody] = front & in[kConnected];
  in[kRipe] = ripe;
  if (layout.adaptive_links != 0 && any(ripe & in[kAdaptive])) {
    pick_way(block, group, row, ripe & in[kAdaptive]);
  }
  return ripe;
}

// What became of the front flits of a row.
template <typename Bits>
struct alignas(64) Fates {
  Bits granted;
  Bits leaves;
  Bits blocked;
  Bits starved;
};

template <typename Bits>
Fates<Bits> commit_copy(Bits* in, const Bits& asking) {
  const Bits granted = in[kGranted] | (in[kCopyGranted] & in[kForCopy]);
  const Bits lags = in[kAside] & ~in[kCopyGranted];
  const Bits leaves = (in[kSent] | in[kGranted]) & ~lags;
  in[kSent] = (in[kSent] | in[kGranted]) & ~leaves;
  in[kCopied] = (in[kCopied] | in[kCopyGranted]) & ~leaves;
  in[kHolding] = choose(leaves, in[kBehind], in[kHolding]);
  in[kConnected] = in[kHolding] | (in[kConnected] & ~granted & ~leaves);
  return {granted, leaves, (asking & ~in[kStarved] & ~granted) | (lags & ~in[kAsideStarved]),
          in[kStarved] | in[kAsideStarved]};
}

// At the clock edge.
template <typename Block, typename Bits>
Fates<Bits> commit_route(const Block& block, Bits* in) {
  const PlaneShape& shape = block.shape;
  // To win a virtual channel, without speculating, is a cycle's work.
  const bool may_cross = shape.router.vc_allocator != VcAllocator::kSeparate;
  const Bits asking = in[kBody] | (may_cross ? in[kRipe] : in[kRipe] & ~in[kConnected]);
  Fates<Bits> fates{in[kGranted], in[kGranted], asking & ~in[kStarved] & ~in[kGranted],
                    in[kStarved]};
  if (Block::uncommon(shape.router.multicast)) {
    fates = commit_copy(in, asking);
  } else {
    in[kConnected] = choose(fates.granted, in[kBehind], in[kConnected]);
  }
  for (unsigned cycle = 0; cycle < shape.stand_cycles; ++cycle) {
    in[block.layout().stood + cycle] &= ~fates.granted;
  }
  if (shape.router.vc_allocator == VcAllocator::kCombined) {
    in[kLost] &= ~fates.granted;
    in[kReserving] &= ~fates.granted;
  }
  if (block.layout().wait_bits != 0) commit_rank(shape, in, fates.blocked, fates.leaves);
  return fates;
}

}  // namespace flitcube::sliced
