#pragma once

#include "app/io/line_reader.h"
#include "tb/workloads/program/rank_program.h"

namespace flitcube {

inline constexpr std::size_t kMaxGoalOps = 20'000'000;
inline constexpr std::size_t kMaxGoalWaits = 60'000'000;

// A program in the text format of LogGOPSim, whose nanoseconds become cycles at `mhz`. Throws
// InputError, naming the file and the line.
RankProgram read_goal(LineReader lines, double mhz);

}  // namespace flitcube
