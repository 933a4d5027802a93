#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "sw/topology/partition.h"

namespace flitcube {

// The idle nodes of a machine, one bit each. Partitions are handled a word at a time.
class FreeNodes {
 public:
  using Word = std::uint64_t;
  // The dimensions that stay inside a word.
  static constexpr unsigned kWordDimensions = 6;

  // Every node is idle.
  explicit FreeNodes(const Geometry& geometry);

  NodeId count() const { return count_; }
  const std::vector<Word>& words() const { return words_; }

  bool has_all(const Partition& partition) const;
  bool has_any(const Partition& partition) const;
  // Of the aligned blocks with `dimension` stars, on a hypercube.
  std::optional<Subcube> lowest_block(unsigned dimension) const;

  // The partition must be wholly idle, or wholly held.
  void take(const Partition& partition);
  void give_back(const Partition& partition);

  // The nodes of `word` that have a 0 in `dimension`, and an idle neighbour across it.
  static Word paired(Word word, unsigned dimension) {
    constexpr std::array<Word, kWordDimensions> kZeroIn = {0x5555555555555555, 0x3333333333333333,
                                                           0x0f0f0f0f0f0f0f0f, 0x00ff00ff00ff00ff,
                                                           0x0000ffff0000ffff, 0x00000000ffffffff};
    return word & word >> (1U << dimension) & kZeroIn[dimension];
  }

 private:
  template <typename Visit>
  bool every_word(const Partition& partition, Visit visit) const;

  unsigned address_bits_;
  NodeId count_;
  std::vector<Word> words_;
};

}  // namespace flitcube
