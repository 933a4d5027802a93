#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "sw/firmware/bounded_list.h"
#include "sw/firmware/collective/collective.h"
#include "sw/firmware/collective/pieces.h"

// The algorithms. Each says what one rank does in one step, and holds no state.
namespace flitcube {

inline constexpr Rank kNoRank = ~Rank{0};
// As a target: every rank but the sender.
inline constexpr Rank kAllOthers = kNoRank - 1;

// The blocks `origin` + i for each i below `count` whose bits in `mask` are `value`. With one
// strand they may wrap round.
struct Blocks {
  unsigned origin = 0;
  unsigned count = 0;
  unsigned mask = 0;
  unsigned value = 0;

  // Calls `visit(extent)` for the strand's pieces, in order. It may join those that follow each
  // other in memory, and pass over empty ones.
  template <typename Visit>
  void for_each_piece(const Collective& collective, unsigned strand, const Visit& visit) const {
    const Pieces pieces(collective, strand);
    if (collective.strands() == 1) return for_each_run(pieces, collective.blocks(), visit);
    const std::uint64_t members = members_of_group();
    for (unsigned index = value; index < count; index = first_after(index, Pieces::kGroup)) {
      const unsigned group = index - index % Pieces::kGroup;
      std::uint64_t left = members & pieces.may_hold_data(origin + group);
      for (; left != 0; left &= left - 1) visit(pieces.of(origin + group + std::countr_zero(left)));
    }
  }

  ByteCount bytes(const Collective& collective, unsigned strand) const;

 private:
  // The first i past the aligned block of `span`, a power of two, that holds `index`.
  unsigned first_after(unsigned index, unsigned span) const {
    return (((index | mask | (span - 1)) + 1) & ~mask) | value;
  }
  // A bit for each i of a group that has any. Several strands have whole groups, or only one.
  std::uint64_t members_of_group() const;

  template <typename Visit>
  void for_each_run(const Pieces& pieces, unsigned blocks, const Visit& visit) const {
    const unsigned run = mask == 0 ? std::bit_ceil(count) : mask & -mask;
    for (unsigned index = value; index < count; index = first_after(index, run)) {
      const unsigned first = (origin + index) % blocks;
      const unsigned length = std::min(run, count - index);
      const unsigned before_end = std::min(length, blocks - first);
      visit(pieces.of_blocks(first, before_end));
      if (before_end < length) visit(pieces.of_blocks(0, length - before_end));
    }
  }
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
