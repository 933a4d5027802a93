#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "models/fabric/tag.h"
#include "sw/base/fetch_early.h"
#include "sw/base/types.h"

namespace flitcube {

static_assert(std::endian::native == std::endian::little, "flits are copied as bytes");

using FlitId = std::uint32_t;

// The contents of flits. Buffers pass ids, so a hop costs the same at any flit width. Consecutive
// flits of a packet share a block, and so a cache line or two; they are released in their order.
class FlitPool {
 public:
  // What a packet's first flit follows.
  static constexpr FlitId kNoFlit = ~FlitId{0};

  explicit FlitPool(unsigned flit_bytes) : words_(divide_rounding_up(flit_bytes, 8U)) {}

  unsigned words() const { return words_; }

  // Leaves the flit's data to the caller, and invalidates pointers from data().
  FlitId take_after(FlitId previous, Tag tag, std::uint32_t length) {
    return ends_block(previous) ? take_block(tag, length) : previous + 1;
  }
  void release(FlitId flit, bool tail) {
    if (tail || ends_block(flit)) free_.push_back(flit - flit % kBlockFlits);
  }

  Tag tag(FlitId flit) const { return static_cast<Tag>(records_[block_start(flit)]); }
  // Flits from this one to the tail, both counted.
  std::uint32_t length(FlitId flit) const {
    return (records_[block_start(flit)] >> 32) - flit % kBlockFlits;
  }
  std::uint64_t* data(FlitId flit) {
    return &records_[std::size_t{flit} * words_ + flit / kBlockFlits + 1];
  }
  void prefetch_block(FlitId flit) const {
    fetch_early(&records_[block_start(flit)]);
    fetch_early(&records_[block_start(flit) + kBlockFlits]);
  }

 private:
  static constexpr FlitId kBlockFlits = 8;

  static bool ends_block(FlitId flit) { return flit % kBlockFlits == kBlockFlits - 1; }
  std::size_t block_words() const { return kBlockFlits * words_ + 1; }
  std::size_t block_start(FlitId flit) const { return flit / kBlockFlits * block_words(); }

  FlitId take_block(Tag tag, std::uint32_t length) {
    if (free_.empty()) [[unlikely]] {
      grow();
    }
    const FlitId first = free_.back();
    free_.pop_back();
    records_[block_start(first)] = tag | std::uint64_t{length} << 32;
    return first;
  }

  [[gnu::noinline]] void grow() {
    free_.push_back(static_cast<FlitId>(records_.size() / block_words() * kBlockFlits));
    records_.resize(records_.size() + block_words());
  }

  unsigned words_;
  std::vector<std::uint64_t> records_;
  // By their first flits.
  std::vector<FlitId> free_;
};

}  // namespace flitcube
