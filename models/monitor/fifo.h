#pragma once

#include <cstddef>
#include <vector>

namespace flitcube {

// A queue in one block of memory, which it takes only when it is first used and then keeps.
template <typename Item>
class Fifo {
 public:
  bool empty() const { return begin() == end(); }
  std::size_t size() const { return end() - begin(); }
  Item* begin() { return items_.data() + gone_; }
  Item* end() { return items_.data() + items_.size(); }
  const Item* begin() const { return items_.data() + gone_; }
  const Item* end() const { return items_.data() + items_.size(); }
  const Item& front() const { return items_[gone_]; }
  const Item& back() const { return items_.back(); }

  void push_back(const Item& item) { items_.push_back(item); }
  void pop_back() { items_.pop_back(); }

  // Quick near the front.
  void erase(Item* item) {
    for (; item != begin(); --item) *item = item[-1];
    ++gone_;
    const std::size_t left = size();
    if (gone_ < left) return;
    for (std::size_t index = 0; index < left; ++index) items_[index] = items_[gone_ + index];
    items_.erase(items_.begin() + left, items_.end());
    gone_ = 0;
  }

 private:
  std::vector<Item> items_;
  // Of `items_`, those before the front.
  std::size_t gone_ = 0;
};

}  // namespace flitcube
