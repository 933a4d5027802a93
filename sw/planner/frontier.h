#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <span>
#include <utility>
#include <vector>

namespace flitcube {

// The states that a search has yet to expand: the lowest estimate first, and then the lowest state.
// Most are never taken, so they wait unsorted in bands of estimates, and only the band that the
// search has reached is a heap.
class Frontier {
 public:
  struct Entry {
    std::uint32_t estimate = 0;
    std::uint32_t state = 0;
    // In its band.
    std::uint32_t next = 0;
  };

  // Since clear(), whether taken or not.
  std::span<const Entry> added() const { return {entries_.data(), count_}; }

  void clear() {
    for (const Entry& entry : added()) heads_[band_of(entry.estimate)] = kNone;
    heap_.clear();
    count_ = next_band_ = waiting_ = 0;
  }

  void add(std::uint32_t estimate, std::uint32_t state) {
    if (count_ == entries_.size()) entries_.resize(2 * count_ + 1);
    const std::size_t index = count_++;
    entries_[index] = {estimate, state};
    if (const std::size_t band = band_of(estimate); band >= next_band_) {
      entries_[index].next = std::exchange(heads_[band], index);
      ++waiting_;
    } else {
      sort_in(entries_[index]);
    }
  }

  // False if none is left. It may drop any state that is not `is_open()`.
  template <typename IsOpen>
  bool take(Entry& entry, IsOpen is_open) {
    while (heap_.empty()) {
      if (waiting_ == 0) return false;
      for (std::uint32_t at = heads_[next_band_++]; at != kNone; at = entries_[at].next) {
        --waiting_;
        if (is_open(entries_[at].state)) sort_in(entries_[at]);
      }
    }
    std::ranges::pop_heap(heap_, std::greater());
    entry = {static_cast<std::uint32_t>(heap_.back() >> kStateBits),
             static_cast<std::uint32_t>(heap_.back())};
    heap_.pop_back();
    return true;
  }

 private:
  static constexpr unsigned kStateBits = 32;
  static constexpr std::uint32_t kNone = ~0U;
  static constexpr std::uint32_t kBandWidth = 2;
  // The last has all higher estimates too.
  static constexpr std::size_t kBands = 8192;

  static std::size_t band_of(std::uint32_t estimate) {
    return std::min<std::size_t>(estimate / kBandWidth, kBands - 1);
  }

  void sort_in(const Entry& entry) {
    heap_.push_back(std::uint64_t{entry.estimate} << kStateBits | entry.state);
    std::ranges::push_heap(heap_, std::greater());
  }

  std::vector<Entry> entries_;
  std::size_t count_ = 0;
  // Each band's last entry.
  std::vector<std::uint32_t> heads_ = std::vector<std::uint32_t>(kBands, kNone);
  // The bands before it are in the heap. The others hold `waiting_` entries.
  std::size_t next_band_ = 0;
  std::size_t waiting_ = 0;
  // Of estimates, each above its state.
  std::vector<std::uint64_t> heap_;
};

}  // namespace flitcube
