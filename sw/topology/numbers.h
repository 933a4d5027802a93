#pragma once

#include <string_view>
#include <vector>

namespace flitcube {

// The numbers of `4,3,2` or `0-1`; none if any piece is no number below a million.
std::vector<unsigned> numbers_in(std::string_view text, char separator);

}  // namespace flitcube
