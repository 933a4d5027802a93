#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "sw/firmware/hal.h"

namespace flitcube {

// A bit for each page at the start of a node's memory, which the job's writes set.
class WriteTracker {
 public:
  // Every page starts dirty.
  void track(ByteCount bytes, ByteCount page_bytes) {
    page_bytes_ = page_bytes;
    pages_ = divide_rounding_up<std::uint64_t>(bytes, page_bytes);
    words_.assign(divide_rounding_up<std::uint64_t>(pages_, kPagesAWord), 0);
    on_write(0, bytes);
  }

  void on_write(std::uint64_t address, std::uint64_t bytes) {
    if (bytes == 0) return;
    const std::uint64_t end = std::min(pages_, (address + bytes - 1) / page_bytes_ + 1);
    for (std::uint64_t page = address / page_bytes_; page < end; ++page) {
      words_[page / kPagesAWord] |= 1U << page % kPagesAWord;
    }
  }

  std::uint32_t take(std::uint32_t word) {
    return word < words_.size() ? std::exchange(words_[word], 0) : 0;
  }

 private:
  ByteCount page_bytes_ = 1;
  std::uint64_t pages_ = 0;
  std::vector<std::uint32_t> words_;
};

}  // namespace flitcube
