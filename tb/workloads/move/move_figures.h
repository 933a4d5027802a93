#pragma once

#include "tb/measure/load_figures.h"

namespace flitcube::figures {

inline constexpr Text kStrategy{"strategy", units::kNone, "how the images travelled", kNeither,
                                "strategy"};
inline constexpr Whole kNodesMoved{"nodes_moved", units::kNodes, "whose images left them", kNeither,
                                   "nodes moved"};
inline constexpr Whole kPaths{"paths", units::kNone, "of all nodes"};
inline constexpr Whole kPathsPerNode{"paths_per_node", units::kNone, "the fewest that a node has",
                                     kHigher, "paths a node"};
inline constexpr Real kRateBound{"bound", units::kFlitRate,
                                 "no plan sends more from every node; a full-rate path carries 1"};
inline constexpr Whole kRounds{"rounds", units::kNone, "in which the nodes take turns", kLower};

inline constexpr Group kPhases{"phases", units::kCycles, "the parts of `cycles`"};
inline constexpr Whole kSuspend{"suspend", units::kCycles, "node.suspend_cycles"};
inline constexpr Whole kPlan{"plan", units::kCycles, "compaction.plan_cycles"};
inline constexpr Whole kMigrate{"migrate", units::kCycles,
                                "from the first command until the last image is in place", kLower};
inline constexpr Whole kResume{"resume", units::kCycles, "node.resume_cycles"};
inline constexpr Whole kBytesCopied{"bytes_copied", units::kBytes, "out of spare buffers"};

inline constexpr Real kPace{"pace", units::kShare, "the most of a link's time that it takes"};
inline constexpr Flag kReliable{"reliable", units::kNone, "whether frames were acknowledged"};
inline constexpr Whole kBytesResent{"bytes_resent", units::kBytes, "that were sent again", kLower};
inline constexpr Whole kDetours{"detours", units::kNone, "for nodes whose paths had all died"};
inline constexpr Group kReliableCost{"reliable_cost", units::kNone,
                                     "the move alone on healthy links"};
inline constexpr Whole kCyclesHealthy{"cycles_healthy", units::kCycles, "if it is reliable",
                                      kLower};
inline constexpr Whole kCyclesPlain{"cycles_plain", units::kCycles, "if it is not", kLower};
inline constexpr Real kRatio{"ratio", units::kTimes, "the first over the second", kLower};

inline constexpr Whole kLiveRounds{"live_rounds", units::kNone,
                                   "of sending pages, the last included", kLower, "live rounds"};
inline constexpr Whole kBytesSent{"bytes_sent", units::kBytes, "in all those rounds", kLower,
                                  "bytes sent"};
inline constexpr Rows kEachRound{"each_round", units::kNone, "what each of them sent"};
inline constexpr Whole kPages{"pages", units::kNone, "of all nodes"};

inline constexpr Text kJob{"job", units::kNone, "its name", kNeither, "job"};
inline constexpr Rows kMoves{"moves", units::kNone, "each job that moved, by its start"};
inline constexpr Text kFromPlace{"from", units::kNone, "its old place", kNeither, "from"};
inline constexpr Text kToPlace{"to", units::kNone, "its new place", kNeither, "to"};

inline constexpr Group kBackground{"background", units::kNone,
                                   "what the moves and the other jobs cost each other"};
inline constexpr Whole kCyclesAlone{"cycles_alone", units::kCycles, "of the moves without traffic",
                                    kLower, "cycles alone"};
inline constexpr Real kSlowdown{"slowdown", units::kTimes, "phases.migrate over that", kLower,
                                "slowdown"};
inline constexpr Whole kNodeCyclesStill{"stood_still",
                                        {"node-cycles"},
                                        "the downtime of each moved job times its nodes, in all",
                                        kLower};
inline constexpr Whole kJobCyclesStill{"stood_still", units::kCycles,
                                       "its downtime, with suspending and resuming", kLower,
                                       "stood still"};
inline constexpr Figure<std::int64_t> kAddedDelay{
    "added_delay", units::kCycles, "that packets took more than without the moves, in all", kLower,
    "added delay"};
inline constexpr Real kWorstLatencyRatio{"worst_latency_ratio", units::kTimes,
                                         "the most that the mean latency of a job that stayed rose",
                                         kLower};
inline constexpr Whole kPackets{"packets", units::kNone, "made while the moves ran, and delivered"};
inline constexpr Group kLatencyWith{"latency", units::kCycles, "of those packets",
                                    kLower,    "latency",      "{mean}"};
inline constexpr Group kLatencyAlone{"latency_alone", units::kCycles, "the same without the moves",
                                     kLower,          "alone",        "{mean}"};
inline constexpr Real kAcceptedAlone{"accepted_alone", units::kLoad, "the same without the moves",
                                     kHigher};
inline constexpr Rows kJobs{"jobs", units::kNone, "the same for each job"};
inline constexpr Whole kJobNodes{"nodes", units::kNodes, "that it has", kNeither, "nodes"};
inline constexpr Flag kMoved{"moved", units::kNone, "whether it was moved"};

}  // namespace flitcube::figures
