#pragma once

#include <bit>
#include <span>

#include "models/fast/planes/shape.h"

namespace flitcube::sliced {

template <typename Visit>
void for_each_bit(Word word, unsigned first, Visit&& visit) {
  for (; word != 0; word &= word - 1) visit(first + std::countr_zero(word));
}

// Small numbers, as bits of words that belong to someone else. Loops see them in rising order.
class BitSet {
 public:
  static unsigned words_for(unsigned limit) { return divide_rounding_up(limit, 64U); }

  BitSet() = default;
  explicit BitSet(std::span<Word> words) : words_(words) {}

  void insert(unsigned index) const { words_[index / 64] |= Word{1} << index % 64; }
  void insert_if(unsigned index, bool is_due) const {
    words_[index / 64] |= Word{is_due} << index % 64;
  }

  template <typename Visit>
  void for_each(Visit&& visit) const {
    for (unsigned at = 0; at < words_.size(); ++at) for_each_bit(words_[at], 64 * at, visit);
  }

  // Keeps each for which `visit` returns true.
  template <typename Visit>
  void filter(Visit&& visit) const {
    for (unsigned at = 0; at < words_.size(); ++at) filter(at, ~Word{0}, visit);
  }
  // The same for `count` numbers that share a word, which has more.
  template <typename Visit>
  void filter_few(unsigned first, unsigned count, Visit&& visit) const {
    filter(first / 64, ((Word{1} << count) - 1) << first % 64, visit);
  }

 private:
  template <typename Visit>
  void filter(unsigned at, Word range, Visit& visit) const {
    Word dropped = 0;
    for_each_bit(words_[at] & range, 0,
                 [&](unsigned bit) { dropped |= Word{!visit(64 * at + bit)} << bit; });
    words_[at] &= ~dropped;
  }

  std::span<Word> words_;
};

}  // namespace flitcube::sliced
