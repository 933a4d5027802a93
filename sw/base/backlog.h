#pragma once

#include <cstddef>

namespace flitcube {

// Adds an item to a vector that an overloaded run makes long. Each move to a larger block touches
// fresh pages, while room that is never used costs nothing. So it takes long strides at first.
template <typename Vector>
void lengthen_backlog(Vector& items) {
  constexpr std::size_t kFew = std::size_t{1} << 12;
  constexpr std::size_t kMany = std::size_t{1} << 20;
  if (items.size() == items.capacity() && items.size() >= kFew && items.size() < kMany) {
    items.reserve(16 * items.size());
  }
  items.emplace_back();
}

}  // namespace flitcube
