#pragma once

#include "tb/results/run_figures.h"

namespace flitcube::figures {

inline constexpr Whole kRowCount{"rows", units::kNone,
                                 "the rows to send: a file's packets, or a program's messages"};
inline constexpr Whole kDelivered{"delivered", units::kNone, "the rows that arrived whole",
                                  kHigher,     "delivered",  "{delivered} of {rows}"};
inline constexpr Whole kPayload{"bytes", units::kBytes, "the payload of all rows"};
inline constexpr Whole kWaits{"waits", units::kNone,
                              "the ids in `after` of all rows, or the dependencies of a program"};
inline constexpr Whole kProgramRanks{"ranks", units::kNone, "the ranks of the program"};
inline constexpr Whole kProgramOps{"operations", units::kNone,
                                   "the program's sends, receives and spells of computing"};
inline constexpr Whole kEndedOps{"ended_operations",
                                 units::kNone,
                                 "the operations of the program that ended",
                                 kHigher,
                                 "operations",
                                 "{ended_operations} of {operations} ended"};
inline constexpr Group kRowLatency{
    "latency", units::kCycles, "from creating a row to the delivery of its last packet",
    kLower,    "latency",      "mean {mean}, max {max}"};

}  // namespace flitcube::figures
