#include "sw/allocators/free_nodes.h"

#include <bit>

#include "sw/compaction/free_space.h"

namespace flitcube {
namespace {

constexpr NodeId kWordNodes = NodeId{1} << FreeNodes::kWordDimensions;

// For each set of stars inside a word, the nodes of the subcube at address 0.
constexpr auto kWordPatterns = [] {
  std::array<FreeNodes::Word, kWordNodes> patterns{};
  for (Dimensions stars = 0; stars < kWordNodes; ++stars) {
    for (NodeId node = 0; node < kWordNodes; ++node) {
      if (Subcube(0, stars).contains(node)) patterns[stars] |= FreeNodes::Word{1} << node;
    }
  }
  return patterns;
}();

}  // namespace

FreeNodes::FreeNodes(const Geometry& geometry)
    : address_bits_(geometry.address_bits()),
      count_(geometry.node_count()),
      words_(count_ / kWordNodes, ~Word{0}) {
  if (count_ % kWordNodes != 0) words_.push_back((Word{1} << count_ % kWordNodes) - 1);
}

// Calls visit(index of a word, the partition's nodes in it) until that returns false.
template <typename Visit>
bool FreeNodes::every_word(const Partition& partition, Visit visit) const {
  const Dimensions stars = partition.block.stars();
  const Dimensions word_stars = stars / kWordNodes;
  const Word pattern = kWordPatterns[stars % kWordNodes];
  for (unsigned level = 0; level < partition.levels; ++level) {
    const NodeId first = (partition.base_level + level) << address_bits_ | partition.block.base();
    Dimensions subset = 0;
    do {
      if (!visit(first / kWordNodes | subset, pattern << first % kWordNodes)) return false;
      subset = (subset - word_stars) & word_stars;
    } while (subset != 0);
  }
  return true;
}

bool FreeNodes::has_all(const Partition& partition) const {
  return every_word(partition,
                    [&](NodeId index, Word nodes) { return (words_[index] & nodes) == nodes; });
}

bool FreeNodes::has_any(const Partition& partition) const {
  return !every_word(partition,
                     [&](NodeId index, Word nodes) { return (words_[index] & nodes) == 0; });
}

std::optional<Subcube> FreeNodes::lowest_block(unsigned dimension) const {
  const bool spans_words = dimension > kWordDimensions;
  const NodeId step = spans_words ? NodeId{1} << (dimension - kWordDimensions) : 1;
  for (NodeId index = 0; index < words_.size(); index += step) {
    Word bases = words_[index];
    for (unsigned low = 0; low < dimension && low < kWordDimensions && bases != 0; ++low) {
      bases = paired(bases, low);
    }
    if (bases == 0) continue;
    const Subcube block = aligned_block(index * kWordNodes + std::countr_zero(bases), dimension);
    if (!spans_words || has_all({block})) return block;
  }
  return std::nullopt;
}

void FreeNodes::take(const Partition& partition) {
  count_ -= partition.size();
  every_word(partition, [&](NodeId index, Word nodes) {
    words_[index] &= ~nodes;
    return true;
  });
}

void FreeNodes::give_back(const Partition& partition) {
  count_ += partition.size();
  every_word(partition, [&](NodeId index, Word nodes) {
    words_[index] |= nodes;
    return true;
  });
}

}  // namespace flitcube
