#pragma once

#include "tb/measure/load_figures.h"

namespace flitcube::figures {

inline constexpr Text kStrategy{"strategy", units::kNone, "how the images travelled", kNeither,
                                "strategy"};
inline constexpr Whole kNodesMoved{"nodes_moved", units::kNodes,
                                   "the nodes whose images went to another node", kNeither,
                                   "nodes moved"};
inline constexpr Whole kPaths{"paths", units::kNone, "the paths of all moving nodes together"};
inline constexpr Whole kPathsPerNode{"paths_per_node", units::kNone,
                                     "the fewest paths that a moving node has", kHigher,
                                     "paths a node"};
inline constexpr Real kRateBound{
    "bound", units::kFlitRate,
    "the most that any plan could send from every moving node; a full-rate path carries 1"};
inline constexpr Whole kRounds{"rounds", units::kNone,
                               "how many sets of paths are used one after another", kLower};

inline constexpr Group kPhases{"phases", units::kCycles, "the parts of `cycles`"};
inline constexpr Whole kSuspend{"suspend", units::kCycles, "stopping the job: node.suspend_cycles"};
inline constexpr Whole kPlan{"plan", units::kCycles,
                             "planning, which only a compaction pays for: compaction.plan_cycles"};
inline constexpr Whole kMigrate{"migrate", units::kCycles,
                                "from the first command until the last image is in place", kLower};
inline constexpr Whole kResume{"resume", units::kCycles,
                               "starting the job again: node.resume_cycles"};
inline constexpr Whole kBytesCopied{
    "bytes_copied", units::kBytes,
    "the images that waited in a spare buffer, and were copied into place"};

inline constexpr Real kPace{"pace", units::kShare,
                            "the most of any link's time that the move may take"};
inline constexpr Flag kReliable{
    "reliable", units::kNone, "whether frames were acknowledged, and sent again if they were lost"};
inline constexpr Whole kBytesResent{
    "bytes_resent", units::kBytes,
    "the parts of images that were sent again; they count once in `bytes_verified`", kLower};
inline constexpr Whole kDetours{"detours", units::kNone,
                                "how often a node whose paths were all dead was given another"};
inline constexpr Group kReliableCost{
    "reliable_cost", units::kNone,
    "what --reliable costs the move through a healthy, empty network"};
inline constexpr Whole kCyclesHealthy{"cycles_healthy", units::kCycles,
                                      "phases.migrate in a healthy, empty network, with --reliable",
                                      kLower};
inline constexpr Whole kCyclesPlain{
    "cycles_plain", units::kCycles,
    "phases.migrate in a healthy, empty network, without --reliable", kLower};
inline constexpr Real kRatio{"ratio", units::kTimes, "`cycles_healthy` over `cycles_plain`",
                             kLower};

inline constexpr Whole kLiveRounds{"live_rounds", units::kNone,
                                   "the rounds in which dirty pages were sent, the last included",
                                   kLower, "live rounds"};
inline constexpr Whole kBytesSent{"bytes_sent", units::kBytes,
                                  "the pages that all live rounds sent", kLower, "bytes sent"};
inline constexpr Rows kEachRound{"each_round", units::kNone,
                                 "the pages and the time of each live round"};
inline constexpr Whole kPages{"pages", units::kNone, "the pages that all nodes sent in the round"};
inline constexpr Whole kRoundCycles{"cycles", units::kCycles, "the time that the round took",
                                    kLower, "cycles"};

inline constexpr Text kJob{"job", units::kNone, "the job's name", kNeither, "job"};
inline constexpr Rows kMoves{"moves", units::kNone,
                             "each job that moved, in the order of their starts"};
inline constexpr Text kFromPlace{"from", units::kNone, "the job's old place", kNeither, "from"};
inline constexpr Text kToPlace{"to", units::kNone, "the job's new place", kNeither, "to"};

inline constexpr Group kBackground{"background", units::kNone,
                                   "what the moves and the other jobs cost each other"};
inline constexpr Whole kCyclesAlone{"cycles_alone", units::kCycles,
                                    "phases.migrate in a run without the traffic", kLower,
                                    "cycles alone"};
inline constexpr Real kSlowdown{"slowdown", units::kTimes, "phases.migrate over `cycles_alone`",
                                kLower, "slowdown"};
inline constexpr Whole kNodeCyclesStill{"stood_still",
                                        {"node-cycles"},
                                        "the downtime of each moved job times its nodes, summed",
                                        kLower};
inline constexpr Whole kJobCyclesStill{"stood_still", units::kCycles,
                                       "the job's downtime, with suspending and resuming", kLower,
                                       "stood still"};
inline constexpr Figure<std::int64_t> kAddedDelay{
    "added_delay", units::kCycles,
    "how much longer packets took than without the moves, summed until the traffic ended", kLower,
    "added delay"};
inline constexpr Real kWorstLatencyRatio{
    "worst_latency_ratio", units::kTimes,
    "the greatest ratio of mean latency with the moves to without, for a job that stayed", kLower};
inline constexpr Whole kPackets{"packets", units::kNone,
                                "the packets that were made while the moves ran, and arrived"};
inline constexpr Group kLatencyWith{
    "latency", units::kCycles, "the latency of the packets that were made while the moves ran",
    kLower,    "latency",      "{mean}"};
inline constexpr Group kLatencyAlone{
    "latency_alone",
    units::kCycles,
    "the latency of the packets made at the time of the moves, in a run without the moves",
    kLower,
    "alone",
    "{mean}"};
inline constexpr Real kAcceptedAlone{
    "accepted_alone", units::kLoad,
    "the flits delivered at the time of the moves, in a run without the moves", kHigher};
inline constexpr Rows kJobs{"jobs", units::kNone, "what the moves cost each job"};
inline constexpr Whole kJobNodes{"nodes", units::kNodes, "the size of the job", kNeither, "nodes"};
inline constexpr Flag kMoved{"moved", units::kNone, "whether the job was moved"};

}  // namespace flitcube::figures
