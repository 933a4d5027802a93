#pragma once

#include <cstdint>
#include <string>

#include "sw/base/input_error.h"
#include "sw/base/types.h"

namespace flitcube {

// Returns `bytes`, the memory that a network's buffers need. Throws InputError past the limit.
inline std::uint64_t require_fits_memory(std::uint64_t bytes) {
  constexpr std::uint64_t kMaxGib = 8;
  if (bytes <= kMaxGib << 30) return bytes;
  throw InputError("the buffers of this fabric need " +
                   std::to_string(divide_rounding_up(bytes, std::uint64_t{1} << 30)) +
                   " GiB, and the limit is " + std::to_string(kMaxGib) +
                   ": lower router.buffer_flits or router.vcs, or take a smaller network");
}

}  // namespace flitcube
