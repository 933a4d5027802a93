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

inline constexpr Whole kCycles{
    "cycles", units::kCycles,
    "the time from start to end; for traffic the warm-up, the measurement and the drain", kLower,
    "cycles"};
inline constexpr Real kSeconds{"seconds", units::kSeconds, "`cycles` as time, at clock.mhz", kLower,
                               "time"};
inline constexpr Whole kBoundCycles{
    "bound_cycles", units::kCycles,
    "a lower bound on the time of a collective, or on phases.migrate of a move"};
inline constexpr Whole kBytesVerified{
    "bytes_verified", units::kBytes,
    "the data that were compared where they ended up, and were right", kNeither, "bytes verified"};
inline constexpr Whole kDowntime{
    "downtime", units::kCycles,
    "how long moving kept the job standing still, with suspending and resuming", kLower,
    "downtime"};
inline constexpr Text kRouting{"routing", units::kNone, "the policy that chose the routes"};

inline constexpr Whole kFlitHops{"flit_hops", units::kNone, "flits times links crossed"};
inline constexpr Whole kBlockedCycles{
    "blocked_cycles", units::kCycles,
    "waits for an output that another packet held or won, summed over all buffers", kLower,
    "blocked cycles"};
inline constexpr Whole kCreditWaitCycles{
    "credit_wait_cycles", units::kCycles,
    "waits for a credit, summed over all buffers; `starved` on a wire or channel", kLower};
inline constexpr Whole kInjectionWaitCycles{"injection_wait_cycles",
                                            units::kCycles,
                                            "waits in source queues, summed over all sends",
                                            kLower,
                                            "waits at sources",
                                            "{injection_wait_cycles} cycles in their queues"};
inline constexpr Whole kSkippedCycles{
    "skipped_cycles", units::kCycles,
    "the time that the engine `fast` passed in whole periods, and not cycle by cycle"};

inline constexpr Text kCore{"core", units::kNone, "what ran the firmware, as node.core names it"};
inline constexpr Group kFirmware{
    "firmware", units::kNone, "the work of the firmware on the node whose core was awake longest"};
inline constexpr Whole kInstructions{
    "instructions", units::kNone, "the instructions that the busiest core ran, from its reset on",
    kLower};
inline constexpr Whole kAwakeCycles{
    "cycles", units::kCycles, "how long the busiest core was awake, from its reset on", kLower};

inline constexpr Whole kFrom{"from", units::kNone,
                             "the node where the channel, or the image's way, starts"};
inline constexpr Whole kTo{"to", units::kNone,
                           "the node where the channel, or the image's way, ends"};
inline constexpr Flag kDeadlock{
    "deadlock", units::kNone,
    "whether packets waited for each other in a circle, so that none could move"};
inline constexpr Rows kDeadlockCycle{
    "deadlock_cycle", units::kNone,
    "the channels of the deadlock, of which each waits for the next"};
inline constexpr Flag kRoutesAcyclic{
    "routes_acyclic", units::kNone,
    "whether the routes are safe from deadlock, at any timing and length of packet"};
inline constexpr Rows kDependencyCycle{
    "dependency_cycle", units::kNone,
    "channels that could each wait for the next; empty if the routes are safe"};
inline constexpr Sentences kFailedChecks{"failed_checks", units::kNone,
                                         "a sentence for each check that failed"};
inline constexpr Flag kOk{"ok", units::kNone, "whether every check passed"};
inline constexpr Sentences kNotices{
    "notices", units::kNone, "a sentence for each thing that makes a valid result easy to misread"};

inline constexpr Group kWorkloads{
    "workloads", units::kNone, "each workload's results, by name; its cycles count from its `at`"};
inline constexpr Group kWorkload{"", units::kNone, "the results of one workload"};
inline constexpr Group kAlone{"alone", units::kNone,
                              "the workload's results in a run without the other workloads"};
inline constexpr Rows kTimeline{"timeline", units::kNone,
                                "when each workload ran, in the cycles of the whole run"};
inline constexpr Text kName{"workload", units::kNone, "the workload's name", kNeither, "workload"};
inline constexpr Whole kStart{
    "start", units::kCycles,
    "when the workload began, or when the job's first byte left in phases.migrate", kNeither,
    "start"};
inline constexpr Whole kEnd{
    "end", units::kCycles,
    "when the workload ended, or when the job's last byte was in place in phases.migrate", kNeither,
    "end"};

}  // namespace flitcube::figures
