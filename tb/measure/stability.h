#pragma once

#include <cstdint>

#include "models/fabric/fabric.h"
#include "tb/measure/meter.h"

namespace flitcube {

enum class Stability : std::uint8_t { kStable, kSaturated, kTooShortToTell };

// The cycles for which the load of a channel remembers its past: the time that a packet holds the
// channel, and the length of bursts. Runs and waits are long or short beside this.
double memory_cycles(const Fabric& fabric, const Meter& meter);

// Whether the window can show anything but chance.
bool is_long_enough(double memory, const Meter& meter);

// Half-way through the window: a guess at whether the load will be judged saturated.
bool may_saturate(double memory, const Meter& meter);

// Whether some source's queue grows without bound. The figures ended in cycle `end`, with
// `undelivered` of the measured packets still on their way.
Stability stability_of(double memory, const Meter& meter, Cycle end, std::uint64_t undelivered);

}  // namespace flitcube
