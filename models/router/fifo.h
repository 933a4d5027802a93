#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace flitcube {

// A queue in one block of memory, which grows as it is needed.
template <typename Item>
class Fifo {
 public:
  bool empty() const { return front_ == end_; }
  std::size_t size() const { return end_ - front_; }
  Item* begin() { return items_.data() + front_; }
  Item* end() { return items_.data() + end_; }
  const Item* begin() const { return items_.data() + front_; }
  const Item* end() const { return items_.data() + end_; }
  const Item& front() const { return items_[front_]; }
  const Item& back() const { return items_[end_ - 1]; }

  // Returns the first of the new items, for the caller to fill.
  Item* extend(unsigned count) {
    if (end_ + count > items_.size()) make_room(count);
    end_ += count;
    return end() - count;
  }
  void push_back(const Item& item) { *extend(1) = item; }
  void pop_back() { --end_; }
  void pop_front(unsigned count = 1) {
    front_ += count;
    if (empty()) front_ = end_ = 0;
  }
  // Quick near the front.
  void erase(Item* item) {
    for (; item != begin(); --item) *item = item[-1];
    pop_front();
  }

 private:
  [[gnu::noinline]] void make_room(unsigned count) {
    if (front_ != 0) std::copy(begin(), end(), items_.begin());
    end_ -= front_;
    front_ = 0;
    if (2 * (end_ + count) > items_.size()) items_.resize(2 * std::size_t{end_ + count});
  }

  std::vector<Item> items_;
  unsigned front_ = 0;
  unsigned end_ = 0;
};

}  // namespace flitcube
