#pragma once

#include <fmt/format.h>

#include <string>

#include "app/cli/settings.h"

// A run that is priced or synthesized has the clock that its routers reach, unless the user gives
// a slower one.
namespace flitcube {

inline constexpr const char* kClockKey = "clock.mhz";

inline std::string too_fast_a_clock(double mhz, double fmax_mhz) {
  return fmt::format("{} is {}, but the router reaches only {} MHz; give no more, or leave it out",
                     kClockKey, mhz, fmax_mhz);
}

}  // namespace flitcube
