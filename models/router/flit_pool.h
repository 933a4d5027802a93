#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "sw/base/types.h"

namespace flitcube {

static_assert(std::endian::native == std::endian::little, "flits are copied as bytes");

using FlitId = std::uint32_t;
using Tag = std::uint32_t;

// The contents of flits. Buffers pass ids, so a hop costs the same at any flit width.
class FlitPool {
 public:
  explicit FlitPool(unsigned flit_bytes) : words_(divide_rounding_up(flit_bytes, 8U)) {}

  unsigned words() const { return words_; }
  std::size_t live() const { return next_new_ - free_count_; }

  // Its data is left to the caller. Invalidates pointers from data().
  FlitId take(Tag tag, std::uint32_t length) {
    if (free_count_ == 0) [[unlikely]] {
      grow();
    }
    const FlitId flit = free_[--free_count_];
    records_[start(flit)] = tag | std::uint64_t{length} << 32;
    return flit;
  }
  void release(FlitId flit) { free_[free_count_++] = flit; }

  Tag tag(FlitId flit) const { return static_cast<Tag>(records_[start(flit)]); }
  // Flits from this one to the tail, both counted.
  std::uint32_t length(FlitId flit) const { return records_[start(flit)] >> 32; }
  std::uint64_t* data(FlitId flit) { return &records_[start(flit) + 1]; }

 private:
  std::size_t start(FlitId flit) const { return std::size_t{flit} * (words_ + 1); }

  [[gnu::noinline]] void grow() {
    free_.push_back(0);
    free_[free_count_++] = static_cast<FlitId>(next_new_++);
    records_.resize(next_new_ * (words_ + 1));
  }

  unsigned words_;
  std::vector<std::uint64_t> records_;
  std::vector<FlitId> free_;
  std::size_t free_count_ = 0;
  std::size_t next_new_ = 0;
};

}  // namespace flitcube
