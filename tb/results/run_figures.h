#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tb/results/results.h"

// What an experiment gives, and what workloads of several kinds do.
namespace flitcube::figures {

using Whole = Figure<std::uint64_t>;
using Real = Figure<double>;
using Flag = Figure<bool>;
using Text = Figure<std::string>;
using Sentences = Figure<std::vector<std::string>>;
using Group = Figure<Results>;
using Rows = Figure<Table>;
using enum Better;

inline constexpr Whole kCycles{"cycles", units::kCycles, "from its start to its end", kLower,
                               "cycles"};
inline constexpr Real kSeconds{"seconds", units::kSeconds, "the same at clock.mhz", kLower, "time"};
inline constexpr Whole kBoundCycles{"bound_cycles", units::kCycles, "no plan is faster"};
inline constexpr Whole kBytesVerified{"bytes_verified", units::kBytes,
                                      "compared where they ended up", kNeither, "bytes verified"};
inline constexpr Whole kDowntime{
    "downtime", units::kCycles, "for which moving kept the job standing still", kLower, "downtime"};
inline constexpr Text kRouting{"routing", units::kNone, "the policy that chose the routes"};

inline constexpr Whole kFlitHops{"flit_hops", units::kNone, "flits times links crossed"};
inline constexpr Whole kBlockedCycles{"blocked_cycles", units::kCycles,
                                      "that flits waited for an output that another packet had",
                                      kLower, "blocked cycles"};
inline constexpr Whole kCreditWaitCycles{
    "credit_wait_cycles", units::kCycles,
    "that flits waited for a credit: `starved` on a wire or channel", kLower};
inline constexpr Whole kInjectionWaitCycles{"injection_wait_cycles",
                                            units::kCycles,
                                            "that sends waited in source queues",
                                            kLower,
                                            "waits at sources",
                                            "{injection_wait_cycles} cycles in their queues"};
inline constexpr Whole kSkippedCycles{"skipped_cycles", units::kCycles,
                                      "that the fast engine passed in whole periods"};

inline constexpr Text kCore{"core", units::kNone, "what ran the firmware, as node.core names it"};
inline constexpr Group kFirmware{"firmware", units::kNone, "what the busiest node's core ran"};
inline constexpr Whole kInstructions{"instructions", units::kNone, "from its reset on", kLower};
inline constexpr Whole kAwakeCycles{"cycles", units::kCycles, "in which it was awake", kLower};

inline constexpr Whole kFrom{"from", units::kNone, "the node at which it starts"};
inline constexpr Whole kTo{"to", units::kNone, "the node at which it ends"};
inline constexpr Flag kDeadlock{"deadlock", units::kNone, "whether the network deadlocked"};
inline constexpr Rows kDeadlockCycle{"deadlock_cycle", units::kNone,
                                     "channels that each wait for the next"};
inline constexpr Flag kRoutesAcyclic{"routes_acyclic", units::kNone,
                                     "whether the routes cannot deadlock at any timing"};
inline constexpr Rows kDependencyCycle{"dependency_cycle", units::kNone,
                                       "channels that can each wait for the next"};
inline constexpr Sentences kFailedChecks{"failed_checks", units::kNone, "a sentence for each"};
inline constexpr Flag kOk{"ok", units::kNone, "whether every check passed"};
inline constexpr Sentences kNotices{"notices", units::kNone, "what may mislead"};

inline constexpr Group kWorkloads{"workloads", units::kNone, "each workload's results, by name"};
inline constexpr Group kWorkload{"", units::kNone, "the results of one workload"};
inline constexpr Group kAlone{"alone", units::kNone, "the same without the other workloads"};
inline constexpr Rows kTimeline{"timeline", units::kNone, "when each workload ran"};
inline constexpr Text kName{"workload", units::kNone, "its name", kNeither, "workload"};
inline constexpr Whole kStart{"start", units::kCycles, "when it began", kNeither, "start"};
inline constexpr Whole kEnd{"end", units::kCycles, "when it ended", kNeither, "end"};

}  // namespace flitcube::figures
