#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <vector>

namespace flitcube {

// The first few of a list that may be too long to show.
template <typename T>
std::span<const T> at_most(std::size_t count, const std::vector<T>& items) {
  return std::span(items).first(std::min(count, items.size()));
}

// Such as `36.0 ms`.
std::string format_seconds(double seconds);
// Such as `1.20 nJ`.
std::string format_joules(double picojoules);
// Aligned columns; numbers to the right.
std::string format_table(const std::vector<std::vector<std::string>>& rows);

}  // namespace flitcube
