#pragma once

#include "sw/firmware/bounded_list.h"
#include "sw/firmware/collective/collective.h"

// The algorithms. Each says what one rank does in one step, and holds no state.
namespace flitcube {

inline constexpr Rank kNoRank = ~Rank{0};
// As a target: every rank but the sender.
inline constexpr Rank kAllOthers = kNoRank - 1;

// The blocks `origin` + i, wrapping round, for each i below `count` whose bits in `mask` are
// `value`.
struct Blocks {
  unsigned origin = 0;
  unsigned count = 0;
  unsigned mask = 0;
  unsigned value = 0;

  // Calls `visit(extent)` for the strand's piece of each.
  template <typename Visit>
  void for_each_piece(const Collective& collective, unsigned strand, const Visit& visit) const {
    for (unsigned index = value; index < count; index = (((index | mask) + 1) & ~mask) | value) {
      visit(collective.piece((origin + index) % collective.blocks(), strand));
    }
  }

  ByteCount bytes(const Collective& collective, unsigned strand) const;
};

// A rank sends one message to all its targets, and then waits for that of its source.
struct Step {
  BoundedList<Rank, kMaxDimensions> targets;
  Rank source = kNoRank;
  // Of the message that it sends: where the pieces come from, and where they belong at a target.
  Blocks from;
  Blocks to;
  bool adds = false;
  // In any rank's message of this step.
  unsigned most_blocks = 1;
};

unsigned step_count(const Collective& collective);
Step step_of(const Collective& collective, Rank rank, unsigned strand, unsigned step);
// A rank sends the messages of all steps of a round before it waits for any. Returns the first step
// of the next round.
unsigned round_end(const Collective& collective, unsigned step);
// The order in which a rank sends to all others, from turn 1. No two have the same peer in a turn.
Rank peer_in_turn(Rank ranks, Rank rank, unsigned turn);

// Whether the last step leaves block rank + i where block rank - i belongs.
bool ends_mirrored(const Collective& collective);

// For step_of().
Step cube_step(const Collective& collective, Rank rank, unsigned strand, unsigned step);
Step direct_step(const Collective& collective, Rank rank, unsigned step);
Step ring_step(const Collective& collective, Rank rank, unsigned step);
Step tree_step(const Collective& collective, Rank rank, unsigned step);

}  // namespace flitcube
