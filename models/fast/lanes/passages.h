#pragma once

#include <cstdint>

#include "models/fabric/observations.h"
#include "models/fast/lanes/allocators.h"

namespace flitcube {

// A packet's way through a router, from its buffer to the next. It holds all that its flits need,
// so moving one touches two slots and neither lane.
struct alignas(64) Passage : Bid {
  // The numbers of three slots, which move on together, and how often they have.
  using Cursors [[gnu::vector_size(16)]] = std::uint32_t;
  static constexpr int kFront = 0, kCredit = 1, kBack = 2, kMoves = 3;

  // If lanes count their waits, `had_flit` counts the ticks in which it had a flit, and `asked`
  // those in which that had a credit. Side by side, GCC adds to them as a vector, which is slower.
  std::uint16_t had_flit = 0;
  std::uint16_t flit_delay = 0;
  std::uint16_t credit_delay = 0;
  std::uint16_t asked = 0;
  // Whether anyone must hear of its next flit.
  std::uint32_t reports = 1;
  Cursors at{};
  // Where each ring ends.
  Cursors ends{};
};
static_assert(sizeof(Passage) == 64, "one cache line");

// The packets that hold a virtual channel, and whose heads need nothing more than their bodies do.
// Each pass is a short loop with no branch for the processor to guess.
class Passages {
 public:
  explicit Passages(Lanes& lanes) : lanes_(lanes) {}

  const Batch<Passage>& all() const { return all_; }
  // From now until the end of the tick, no passage moves in memory if at most `more` are opened.
  void expect(std::size_t more) { all_.room_for(more); }
  Passage& open(const Bid& bid, const Lane& input, const Lane& output);
  // The last takes its place.
  void close(Passage& passage) { all_.remove(passage); }

  // Adds those that have a flit and a credit to `bids`. Returns how many lack only the credit.
  std::uint64_t find_ready(Batch<Bid*>& bids, bool counts_waits);
  // Moves a flit of each. Lists those that report it, and those whose tail it was, in order.
  void move(const Batch<Bid*>& winners, Batch<Passage*>& reporting, Batch<Passage*>& ended);

  // Adds what has happened since the last call to its lanes, and returns the flit-hops.
  std::uint32_t catch_up(Passage& passage, Lane& input, Lane& output);
  std::uint64_t catch_up();
  // After that, if the lanes' counts have changed.
  void aim_again();

 private:
  void aim(Passage& passage, const Lane& input, const Lane& output) const;
  template <bool kCountsWaits>
  [[gnu::noinline]] std::uint64_t find_ready(Batch<Bid*>& bids);

  Lanes& lanes_;
  Batch<Passage> all_;
};

}  // namespace flitcube
