#pragma once

#include <utility>

#include "models/fast/planes/bit_set.h"
#include "models/fast/sliced/bits.h"

// Small circuits on planes.
namespace flitcube::sliced {

// Of a table whose words are aligned as a plane's.
template <typename Bits, typename Table>
const Bits& as_bits(const Table& table) {
  static_assert(sizeof table == sizeof(Bits));
  return reinterpret_cast<const Bits&>(table);
}

// A bit that is the same at every node.
template <typename Bits>
const Bits& all_if(unsigned lowest_bit) {
  constexpr Word kAll = ~Word{0};
  static constexpr std::array<PlaneWords, 2> kConstants{
      PlaneWords{}, PlaneWords{{kAll, kAll, kAll, kAll, kAll, kAll, kAll, kAll}}};
  return as_bits<Bits>(kConstants[lowest_bit % 2]);
}

// `visit` gets each number below `kCount`, and the loop is gone.
template <unsigned kCount, typename Visit>
void unrolled(Visit&& visit) {
  [&]<unsigned... kEach>(std::integer_sequence<unsigned, kEach...>) { (visit(kEach), ...); }
  (std::make_integer_sequence<unsigned, kCount>{});
}

template <typename Bits>
Bits choose(const Bits& condition, const Bits& one, const Bits& other) {
  return other ^ (condition & (one ^ other));
}

// A step in comparing numbers from their lowest bits up: whether `one` is now the greater.
template <typename Bits>
Bits leads(const Bits& one, const Bits& other, const Bits& has_led) {
  Bits result;
  compare(result, one, other, has_led);
  return result;
}

template <typename Bits>
Bits shuffled(const Bits& bits, const Shuffle& by) {
  Bits result;
  shuffle(result, bits, by);
  return result;
}

// Each gives all words one of them.
inline constexpr auto kSpreads = [] {
  std::array<Shuffle, kGroupChannels> spreads;
  for (unsigned word = 0; word < spreads.size(); ++word) {
    spreads[word].entries.fill(Shuffle::entry(word));
  }
  return spreads;
}();

// Each word by its own number of bits.
template <typename Bits>
Bits rotated(const Bits& bits, const PlaneWords& rotations) {
  static constexpr PlaneWords kOnes{{1, 1, 1, 1, 1, 1, 1, 1}};
  static constexpr PlaneWords kLast{{63, 63, 63, 63, 63, 63, 63, 63}};
  const Bits& by = as_bits<Bits>(rotations);
  return bits << by | bits >> as_bits<Bits>(kOnes) >> (by ^ as_bits<Bits>(kLast));
}

template <typename Bits>
Word sum_of(const Bits& counts) {
  Word sum = 0;
#pragma GCC unroll 8
  for (unsigned word = 0; word < kGroupChannels; ++word) sum += words_of(counts)[word];
  return sum;
}

// `visit` gets a word's number and a bit's. For work that is rare.
template <typename Bits, typename Visit>
void for_each_of(const Bits& bits, Visit&& visit) {
  if (!any(bits)) [[likely]] {
    return;
  }
  const Bits kept = bits;
  for (unsigned word = 0; word < kGroupChannels; ++word) {
    for_each_bit(words_of(kept)[word], 0, [&](unsigned bit) { visit(word, bit); });
  }
}

// Numbers have a plane for each bit, the lowest first. This adds 1, or takes 1 away, and returns
// where the number is not 0.
template <typename Bits>
Bits count(Bits* number, unsigned bits, const Bits& up, const Bits& down) {
  Bits carry = up ^ down;
  Bits is_some{};
  const Bits* const end = number + bits;
  do {
    const Bits old = *number;
    is_some |= * number = old ^ carry;
    carry &= old ^ down;
  } while (++number != end);
  return is_some;
}

// For a number that never passes `most`, whose bits it then has only if it equals it.
template <typename Bits>
Bits has_reached(const Bits* number, unsigned most) {
  Bits reached = ~Bits{};
  for_each_bit(most, 0, [&](unsigned bit) { reached &= number[bit]; });
  return reached;
}

// `one`, which gives each bit of a number, > `other`.
template <typename Bits, typename One>
Bits exceeds(One one, const Bits* other, unsigned bits) {
  Bits is_greater{};
  for (unsigned bit = 0; bit < bits; ++bit) is_greater = leads(one(bit), other[bit], is_greater);
  return is_greater;
}

}  // namespace flitcube::sliced
