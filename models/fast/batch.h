#pragma once

#include <cstddef>
#include <utility>
#include <vector>

namespace flitcube {

// A list for the hottest loops. Whether a flit waits or goes is as good as random, so they take no
// branch on it: they write each entry, and move the end on by 0 or 1.
template <typename Entry>
class Batch {
 public:
  Batch() = default;
  Batch(const Batch&) = delete;
  Batch& operator=(const Batch&) = delete;

  void add(const Entry& entry) {
    if (end_ == limit_) [[unlikely]] {
      reserve(1);
    }
    *end_++ = entry;
  }
  // The last takes its place.
  void remove(Entry& entry) { entry = *--end_; }

  // For a loop that keeps the end in a register: room for `more`, and then where they ended.
  Entry* room_for(std::size_t more) {
    if (static_cast<std::size_t>(limit_ - end_) <= more) reserve(more + 1);
    return end_;
  }
  void end_at(Entry* end) { end_ = end; }

  Entry* begin() { return memory_.data(); }
  Entry* end() { return end_; }
  const Entry* begin() const { return memory_.data(); }
  const Entry* end() const { return end_; }
  Entry& operator[](std::size_t index) { return memory_[index]; }
  const Entry& operator[](std::size_t index) const { return memory_[index]; }
  std::size_t size() const { return end_ - begin(); }
  bool empty() const { return end_ == begin(); }

  void clear() { end_ = begin(); }
  void swap(Batch& other) {
    memory_.swap(other.memory_);
    std::swap(end_, other.end_);
    std::swap(limit_, other.limit_);
  }

 private:
  [[gnu::noinline]] void reserve(std::size_t more) {
    const std::size_t used = size();
    memory_.resize(2 * (used + more));
    end_ = memory_.data() + used;
    limit_ = memory_.data() + memory_.size();
  }

  std::vector<Entry> memory_;
  Entry* end_ = nullptr;
  Entry* limit_ = nullptr;
};

}  // namespace flitcube
