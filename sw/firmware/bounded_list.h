#pragma once

#include <array>
#include <cstddef>

namespace flitcube {

// A list without a heap. Its users size it for the worst case.
template <typename T, std::size_t Capacity>
class BoundedList {
 public:
  constexpr void push_back(const T& item) { items_[size_++] = item; }
  constexpr std::size_t size() const { return size_; }
  constexpr bool empty() const { return size_ == 0; }
  constexpr const T& operator[](std::size_t index) const { return items_[index]; }
  constexpr const T* begin() const { return items_.data(); }
  constexpr const T* end() const { return items_.data() + size_; }

 private:
  std::array<T, Capacity> items_{};
  std::size_t size_ = 0;
};

}  // namespace flitcube
