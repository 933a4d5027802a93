#pragma once

#include <stdexcept>

namespace flitcube {

// An assertion that stays on in every build. It fails for a fault in the code, never in the input.
inline void invariant(bool holds, const char* claim) {
  if (!holds) [[unlikely]] {
    throw std::logic_error(claim);
  }
}

}  // namespace flitcube
