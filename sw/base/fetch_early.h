#pragma once

namespace flitcube {

// Starts to bring a cache line in. Without the empty `asm`, GCC takes a function that does nothing
// else for one that has no effect, and drops its calls.
inline void fetch_early(const void* address) {
  __builtin_prefetch(address);
  asm volatile("");
}

}  // namespace flitcube
