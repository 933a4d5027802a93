#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

namespace flitcube {

// A set of numbered things, one bit each.
class IndexSet {
 public:
  // Once for each number, before any other use of it.
  void add(unsigned index) {
    words_.resize(std::max<std::size_t>(words_.size(), index / 64 + 1));
    insert(index);
  }
  void insert(unsigned index) { words_[index / 64] |= bit(index); }
  void erase(unsigned index) { words_[index / 64] &= ~bit(index); }

  // In rising order. `visit` may erase the number that it is given.
  template <typename Visit>
  void for_each(Visit&& visit) const {
    for (unsigned word = 0; word < words_.size(); ++word) {
      for (std::uint64_t left = words_[word]; left != 0; left &= left - 1) {
        visit(64 * word + std::countr_zero(left));
      }
    }
  }

 private:
  static std::uint64_t bit(unsigned index) { return std::uint64_t{1} << index % 64; }

  std::vector<std::uint64_t> words_;
};

}  // namespace flitcube
