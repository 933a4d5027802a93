#pragma once

#include <cstdint>

#include "models/fabric/fabric.h"
#include "tb/measure/meter.h"

namespace flitcube {

enum class Stability : std::uint8_t { kStable, kSaturated, kTooShortToTell };

// In a window of N memories, chance moves a channel's load by 1 / sqrt(N). So a rate that is still
// in doubt after this many, at 1%, is as good as the saturation itself.
inline constexpr double kLongestMemories = 10'000;

// The cycles for which the load of a channel remembers its past: the time that a packet holds the
// channel, and the length of bursts. Runs and waits are long or short beside this.
double memory_cycles(const Fabric& fabric, const Meter& meter);

// Whether such a window can show anything but chance.
bool is_long_enough(double memory, Cycle window);

// In a window of so many cycles, the wait below which a load is stable.
double stable_wait(double memory, Cycle window);

// At any time in or after the window: whether the run up to cycle `now` shows a saturation.
bool is_saturated_by(Cycle now, double memory, const Meter& meter);

// Whether the waits of the last `seen` cycles leave next to no chance that the load is judged
// stable in a window of kLongestMemories, or in the meter's own if that is longer.
bool is_hopeless(Cycle seen, double memory, const Meter& meter);

// Half-way through the window: a guess at whether the load will be judged saturated.
bool may_saturate(double memory, const Meter& meter);

// Whether some source's queue grows without bound, however well the others do. The figures ended in
// cycle `end`, with `undelivered` of the measured packets still on their way.
//
// A queue is judged by its wait: the cycles that its packets took beyond those of an empty network,
// as a mean over the second half of the window. A load is saturated if its rate is above the bound,
// if steady sources had packets refused, or if a wait is far above that of a channel that is just
// full. It is stable if the window is long enough, every wait is well below that, and every packet
// arrived. A closed loop is always stable.
Stability stability_of(double memory, const Meter& meter, Cycle end, std::uint64_t undelivered);

}  // namespace flitcube
