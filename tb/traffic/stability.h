#pragma once

#include <cstdint>

#include "models/fabric/fabric.h"
#include "tb/traffic/generator.h"

namespace flitcube {

enum class Stability : std::uint8_t { kStable, kSaturated, kTooShortToTell };

// The cycles for which the load of a channel remembers its past: the time that a packet holds the
// channel, and the length of bursts. Runs and waits are long or short beside this.
double memory_cycles(const Fabric& fabric, const TrafficSpec& spec, const TrafficTally& tally);

// Whether the window can show anything but chance.
bool is_long_enough(double memory, const TrafficSpec& spec);

// Half-way through the window: a guess at whether the waits will be judged saturated.
bool may_saturate(const TrafficTally& tally, double memory, const TrafficSpec& spec);

// Whether some source's queue grows without bound. `longest_wait` is the mean of the queue that
// waited longest late in the window.
Stability judge_waits(double longest_wait, double memory, const TrafficSpec& spec);

}  // namespace flitcube
