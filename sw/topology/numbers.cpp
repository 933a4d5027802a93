#include "sw/topology/numbers.h"

#include <algorithm>
#include <charconv>

#include "sw/base/text.h"

namespace flitcube {

std::vector<unsigned> numbers_in(std::string_view text, char separator) {
  constexpr unsigned kLimit = 1'000'000;
  std::vector<unsigned> numbers;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    const std::string_view piece = trimmed(text.substr(start, end - start));
    unsigned number = kLimit;
    const char* const last = piece.data() + piece.size();
    if (std::from_chars(piece.data(), last, number).ptr != last || number >= kLimit) return {};
    numbers.push_back(number);
    start = end + 1;
  }
  return numbers;
}

}  // namespace flitcube
