#pragma once

#include "tb/results/run_figures.h"

// Of packets that are measured inside a window.
namespace flitcube::figures {

inline constexpr Real kOffered{"offered", units::kLoad, "made inside the window", kNeither,
                               "offered"};
inline constexpr Real kAccepted{"accepted", units::kLoad, "delivered inside the window", kHigher,
                                "accepted"};
inline constexpr Real kOfferedBytes{"offered_bytes", units::kByteLoad, "the payload that was made"};
inline constexpr Real kGoodput{
    "goodput", units::kByteLoad, "the payload that was delivered",
    kHigher,   "goodput",        "{goodput} bytes of payload per node per cycle"};
inline constexpr Flag kSaturated{"saturated", units::kNone, "some queue surely keeps growing"};
inline constexpr Flag kSettled{"settled", units::kNone, "the run was long enough to tell"};
inline constexpr Real kSaturationBound{
    "saturation_bound",
    units::kLoad,
    "the rate at which the busiest channel or server is full",
    kHigher,
    "bound",
    "the busiest channel or server is full at rate {saturation_bound}"};

inline constexpr std::string_view kLatencyWording =
    "{mean}[ ± {ci95}] cycles; p50 {p50}, p99 {p99}, max {max}";
inline constexpr Group kLatency{"latency", units::kCycles, "from making a packet to its delivery",
                                kLower,    "latency",      kLatencyWording};
inline constexpr Group kRoundTrip{
    "round_trip", units::kCycles, "from making a request to the delivery of its reply",
    kLower,       "round trip",   kLatencyWording};
inline constexpr Real kMean{"mean", units::kCycles, "the mean", kLower};
inline constexpr Real kCi95{"ci95", units::kCycles, "half the width of the mean's 95% interval"};
inline constexpr Whole kP50{"p50", units::kCycles, "the median", kLower};
inline constexpr Whole kP90{"p90", units::kCycles, "90% take no longer", kLower};
inline constexpr Whole kP99{"p99", units::kCycles, "99% take no longer", kLower};
inline constexpr Whole kP999{"p999", units::kCycles, "99.9% take no longer", kLower};
inline constexpr Whole kMax{"max", units::kCycles, "the longest", kLower};
inline constexpr Real kTransactions{"transactions_per_cycle",
                                    {"a cycle", 4},
                                    "requests that were answered, over all sources",
                                    kHigher,
                                    "transactions"};

inline constexpr Group kVnets{"vnets", units::kNone, "the packets of each virtual network"};
inline constexpr Group kVnet{"", units::kNone, "those of one virtual network"};
inline constexpr Whole kVnetPackets{"packets", units::kNone, "that were measured"};

inline constexpr Group kBreakdown{"breakdown",
                                  units::kCycles,
                                  "what the mean latency is spent on",
                                  kNeither,
                                  "spent on",
                                  "[start-up {startup}, ]queue {queue}, hops {hops}, blocked "
                                  "{blocked}, serialization {serialization}"};
inline constexpr Real kOnStartup{"startup", units::kCycles, "node.startup_cycles"};
inline constexpr Real kInQueue{"queue", units::kCycles, "in the source queue", kLower};
inline constexpr Real kOnHops{"hops", units::kCycles, "the head's way through an empty network"};
inline constexpr Real kBlocked{"blocked", units::kCycles,
                               "waits for other packets, and for targets that stall", kLower};
inline constexpr Real kOnSerialization{"serialization", units::kCycles,
                                       "what else an empty network takes"};

inline constexpr Real kHopsMean{"hops_mean", units::kHops, "of the measured packets"};
inline constexpr Whole kMeasuredPackets{"measured_packets",
                                        units::kNone,
                                        "made inside the window, and delivered",
                                        kNeither,
                                        "packets",
                                        "{measured_packets} measured, over {hops_mean} hops on "
                                        "average[; {lost_packets} lost]"};
inline constexpr Whole kRefusedPackets{"refused_packets", units::kNone,
                                       "offered to a full source queue, and never sent", kLower};
inline constexpr Whole kUndeliveredPackets{
    "undelivered_packets", units::kNone, "measured, and not there when the figures ended", kLower};
inline constexpr Whole kLostPackets{"lost_packets", units::kNone, "to links that died", kLower};

inline constexpr Group kFairness{
    "fairness", units::kNone, "how evenly the sources are served",
    kNeither,   "fairness",   "Jain's index {jain}; sources get {min} to {max} flits a cycle"};
inline constexpr Real kJain{"jain", {"", 3}, "1 if all get the same; 1/N if one gets all", kHigher};
inline constexpr Real kLeastServed{"min", units::kFlitRate, "the worst served source", kHigher};
inline constexpr Real kBestServed{"max", units::kFlitRate, "the best served source"};

inline constexpr Group kChannelUse{
    "channel_use", units::kNone,  "by all workloads, in the window",
    kNeither,      "channel use", "mean {mean}, max {max} on {max_from}->{max_to}"};
inline constexpr Real kMeanUse{"mean", units::kShare, "over the channels between routers"};
inline constexpr Real kMaxUse{"max", units::kShare, "of the busiest channel"};
inline constexpr Whole kBusiestFrom{"max_from", units::kNone, "the node where that starts"};
inline constexpr Whole kBusiestTo{"max_to", units::kNone, "the node where it ends"};

inline constexpr Real kSaturation{"saturation",
                                  units::kLoad,
                                  "the highest rate that is surely stable",
                                  kHigher,
                                  "saturation",
                                  "the highest rate that is surely stable is {saturation}, or "
                                  "{saturation_bytes} bytes of payload"};
inline constexpr Real kSaturationBytes{"saturation_bytes", units::kByteLoad,
                                       "the same in bytes of payload", kHigher};
inline constexpr Rows kCurve{"curve", units::kNone, "the longest run at each rate, by rising rate"};

inline constexpr Group kDiagnosis{"diagnosis", units::kNone, "why the network is saturated"};
inline constexpr Real kDiagnosedRate{"rate", units::kLoad, "at which it was made"};
inline constexpr Sentences kSentences{"sentences", units::kNone, "the diagnosis in plain words"};

}  // namespace flitcube::figures
