#pragma once

#include <bit>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "models/fast/planes/fabric_state.h"
#include "models/fast/sliced/logic.h"

namespace flitcube::sliced {

// Starts as zeros, and is aligned as a plane whatever the caller's instruction set.
template <typename Entry>
class Scratch {
 public:
  explicit Scratch(std::size_t most)
      : memory_(divide_rounding_up(most * sizeof(Entry), sizeof(PlaneWords))),
        entries_(reinterpret_cast<Entry*>(memory_.data())) {}
  Scratch(const Scratch&) = delete;

  Entry* data() const { return entries_; }
  Entry& operator[](std::size_t index) const { return entries_[index]; }

 private:
  std::vector<PlaneWords> memory_;
  Entry* entries_;
};

// Work for single nodes of a block.
template <typename Bits>
class Errands {
 public:
  explicit Errands(const PlaneShape& shape)
      : nodes_(most(shape)),
        places_(most(shape)),
        fronts_(most(shape)),
        list_{nodes_.data(), places_.data(), 0} {}

  void add(const Bits& nodes, const LaneWords& places) {
    add_some(list_, nodes, as_bits<Bits>(places));
  }

  // `look_up` makes a Front of a bit and its LaneWord. They come in any order, and are valid until
  // the next call. There is one loop to mispredict.
  template <typename LookUp>
  std::span<Front> take(LookUp&& look_up) {
    Word* const nodes = list_.words;
    Word* const places = list_.beside;
    Front* const fronts = fronts_.data();
    std::size_t count = std::exchange(list_.count, 0);
    for (std::size_t next = 0; next != count; ++next) {
      const Word some = nodes[next];
      const Word others = some & (some - 1);
      const Word place = places[next];
      nodes[count] = others;
      places[count] = place;
      // A comparison would become a branch.
      count += (others | -others) >> 63;
      fronts[next] = look_up(std::countr_zero(some), std::bit_cast<LaneWord>(place));
    }
    return {fronts, count};
  }

 private:
  static std::size_t most(const PlaneShape& shape) { return (shape.lanes + 1) * kBlockNodes; }

  Scratch<Word> nodes_;
  Scratch<Word> places_;
  Scratch<Front> fronts_;
  SomeWords list_;
};

}  // namespace flitcube::sliced
