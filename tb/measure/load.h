#pragma once

#include <cstdint>

#include "sw/base/types.h"

namespace flitcube {

// Flits per node per cycle: more than the links of any router can carry.
inline constexpr double kMaxTrafficRate = 64;
inline constexpr Cycle kMaxTrafficCycles = 1'000'000'000'000;

// When a run gives up on measured packets that have not arrived.
enum class Patience : std::uint8_t {
  // Once the drain has taken longer than all the rest.
  kFullDrain,
  // Also at the end of the window, if the load is far past saturation.
  kUsual,
  // For a search: as soon as the load is clearly too high, even inside the window.
  kUntilDecided,
};

// How hard a workload that never ends by itself sends, and how it is measured.
struct Load {
  // Flits per sending node per cycle, headers and replies included.
  double rate = 0;
  Cycle warmup = 1000;
  // Of the measured window. Beside workloads that do end, it closes with them if that is sooner.
  Cycle cycles = 10'000;
  // Whether to attach each flow's figures, and to find the cause if the run saturates.
  bool tallies_flows = false;
  bool diagnoses = false;
  // Each packet takes one route, which its source knows.
  bool has_known_ways = true;
  Patience patience = Patience::kUsual;
};

}  // namespace flitcube
