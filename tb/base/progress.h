#pragma once

#include <cstdint>
#include <functional>

namespace flitcube {

// Told now and then how much of a long run is done.
using Progress = std::function<void(std::uint64_t done, std::uint64_t total)>;

inline void ignore_progress(std::uint64_t /*done*/, std::uint64_t /*total*/) {}

}  // namespace flitcube
