#pragma once

#include <cstddef>
#include <new>
#include <type_traits>

namespace flitcube {

// A list without a heap. Its users size it for the worst case, so it clears and copies no room that
// it does not use.
template <typename T, std::size_t Capacity>
class BoundedList {
 public:
  static_assert(std::is_trivially_destructible_v<T>);

  BoundedList() {}
  BoundedList(const BoundedList& other) { append(other.begin(), other.end()); }
  BoundedList& operator=(const BoundedList&) = delete;

  void push_back(const T& item) { new (&items_[size_++]) T(item); }
  T& add() { return *new (&items_[size_++]) T; }
  void append(const T* first, const T* last) {
    T* to = items_ + size_;
    size_ += last - first;
    while (first != last) new (to++) T(*first++);
  }
  // Keeps the order of the rest.
  void erase(const T* item) {
    --size_;
    for (std::size_t at = item - items_; at < size_; ++at) items_[at] = items_[at + 1];
  }

  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  bool is_full() const { return size_ == Capacity; }
  const T& operator[](std::size_t index) const { return items_[index]; }
  const T* begin() const { return items_; }
  const T* end() const { return items_ + size_; }

 private:
  std::size_t size_ = 0;
  union {
    T items_[Capacity];
  };
};

}  // namespace flitcube
