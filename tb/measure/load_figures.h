#pragma once

#include "tb/results/run_figures.h"

// Of packets that are measured inside a window.
namespace flitcube::figures {

inline constexpr Real kOffered{
    "offered", units::kLoad,
    "the flits made during the measurement, as a mean over the nodes that send", kNeither,
    "offered"};
inline constexpr Real kAccepted{
    "accepted", units::kLoad,
    "the flits delivered during the measurement; the throughput, if saturated", kHigher,
    "accepted"};
inline constexpr Real kOfferedBytes{
    "offered_bytes", units::kByteLoad,
    "the payload made during the measurement, without headers and padding"};
inline constexpr Real kGoodput{
    "goodput",
    units::kByteLoad,
    "the payload delivered during the measurement, without headers and padding",
    kHigher,
    "goodput",
    "{goodput} bytes of payload per node per cycle"};
inline constexpr Flag kSaturated{
    "saturated", units::kNone,
    "whether some source's queue surely grows without bound; read it only if `settled`"};
inline constexpr Flag kSettled{
    "settled", units::kNone,
    "false if the run was too short to tell stable from saturated, or failed a check"};
inline constexpr Real kSaturationBound{
    "saturation_bound",
    units::kLoad,
    "the rate at which the routes fill the busiest channel or server; null if unknown",
    kHigher,
    "bound",
    "the busiest channel or server is full at rate {saturation_bound}"};

inline constexpr std::string_view kLatencyWording =
    "{mean}[ ± {ci95}] cycles; p50 {p50}, p99 {p99}, max {max}";
inline constexpr Group kLatency{
    "latency",
    units::kCycles,
    "from making a packet to the delivery of its tail, the source queue included",
    kLower,
    "latency",
    kLatencyWording};
inline constexpr Group kRoundTrip{
    "round_trip", units::kCycles, "from making a request to the delivery of its reply",
    kLower,       "round trip",   kLatencyWording};
inline constexpr Real kMean{"mean", units::kCycles, "the mean", kLower};
inline constexpr Real kCi95{
    "ci95", units::kCycles,
    "half the width of the mean's 95% confidence interval; null if it cannot be told"};
inline constexpr Whole kP50{"p50", units::kCycles, "the median", kLower};
inline constexpr Whole kP90{"p90", units::kCycles, "90% take no longer", kLower};
inline constexpr Whole kP99{"p99", units::kCycles, "99% take no longer", kLower};
inline constexpr Whole kP999{"p999", units::kCycles, "99.9% take no longer", kLower};
inline constexpr Whole kMax{"max", units::kCycles, "the longest", kLower};
inline constexpr Real kTransactions{
    "transactions_per_cycle",
    {"a cycle", 4},
    "the replies that arrived during the measurement, over all sources",
    kHigher,
    "transactions"};

inline constexpr Group kVnets{
    "vnets", units::kNone,
    "the packets and latency of each virtual network that was used, by its number"};
inline constexpr Group kVnet{"", units::kNone, "the packets and latency of one virtual network"};
inline constexpr Whole kVnetPackets{"packets", units::kNone,
                                    "the measured packets that arrived in the virtual network"};

inline constexpr Group kBreakdown{"breakdown",
                                  units::kCycles,
                                  "the mean latency in five parts",
                                  kNeither,
                                  "spent on",
                                  "[start-up {startup}, ]queue {queue}, hops {hops}, blocked "
                                  "{blocked}, serialization {serialization}"};
inline constexpr Real kOnStartup{"startup", units::kCycles,
                                 "before the packet enters its source queue: node.startup_cycles"};
inline constexpr Real kInQueue{"queue", units::kCycles, "the wait in the source queue", kLower};
inline constexpr Real kOnHops{"hops", units::kCycles, "the head's way through an empty network"};
inline constexpr Real kBlocked{"blocked", units::kCycles,
                               "the waits for other packets, and for targets under --eject-stall",
                               kLower};
inline constexpr Real kOnSerialization{
    "serialization", units::kCycles,
    "what an empty network takes for the flits behind the head, with waits for credits"};

inline constexpr Real kHopsMean{"hops_mean", units::kHops,
                                "the links that a measured packet crossed, as a mean"};
inline constexpr Whole kMeasuredPackets{
    "measured_packets",
    units::kNone,
    "the packets made during the measurement that arrived; the latencies cover no others",
    kNeither,
    "packets",
    "{measured_packets} measured, over {hops_mean} hops on "
    "average[; {lost_packets} lost]"};
inline constexpr Whole kRefusedPackets{
    "refused_packets", units::kNone,
    "the packets that a full source queue refused, once 500,000 were waiting in all", kLower};
inline constexpr Whole kUndeliveredPackets{
    "undelivered_packets", units::kNone,
    "the packets of the measurement still under way at the cut-off; latencies omit them", kLower};
inline constexpr Whole kLostPackets{"lost_packets", units::kNone,
                                    "the packets lost to links that died; none is sent again",
                                    kLower};

inline constexpr Group kFairness{
    "fairness", units::kNone, "how evenly the nodes that send are served, whatever each offers",
    kNeither,   "fairness",   "Jain's index {jain}; sources get {min} to {max} flits a cycle"};
inline constexpr Real kJain{
    "jain",
    {"", 3},
    "Jain's index: 1 if all N sources get equally much, and 1/N if one gets all",
    kHigher};
inline constexpr Real kLeastServed{"min", units::kFlitRate,
                                   "what was delivered for the worst served source", kHigher};
inline constexpr Real kBestServed{"max", units::kFlitRate,
                                  "what was delivered for the best served source"};

inline constexpr Group kChannelUse{
    "channel_use",
    units::kNone,
    "how busy all workloads kept the channels between routers during the measurement",
    kNeither,
    "channel use",
    "mean {mean}, max {max} on {max_from}->{max_to}"};
inline constexpr Real kMeanUse{
    "mean", units::kShare,
    "the mean over the channels between routers; 1 is a flit in every cycle"};
inline constexpr Real kMaxUse{"max", units::kShare,
                              "the use of the busiest channel; 1 is a flit in every cycle"};
inline constexpr Whole kBusiestFrom{"max_from", units::kNone,
                                    "the node where the busiest channel starts"};
inline constexpr Whole kBusiestTo{"max_to", units::kNone,
                                  "the node where the busiest channel ends"};

inline constexpr Real kSaturation{
    "saturation",
    units::kLoad,
    "the highest rate that is surely stable; all but `curve` and `diagnosis` are of its run",
    kHigher,
    "saturation",
    "the highest rate that is surely stable is {saturation}, or "
    "{saturation_bytes} bytes of payload"};
inline constexpr Real kSaturationBytes{
    "saturation_bytes", units::kByteLoad,
    "the highest rate that is surely stable, in bytes of payload", kHigher};
inline constexpr Rows kCurve{"curve", units::kNone,
                             "the last run at each rate that the search tried, by rising rate"};
inline constexpr Real kMeanLatency{"mean", units::kCycles, "the mean latency at the point's rate",
                                   kLower};
inline constexpr Whole kWindowCycles{
    "cycles", units::kCycles, "how long the run measured; less than asked if it was stopped early",
    kLower, "cycles"};

inline constexpr Group kDiagnosis{
    "diagnosis", units::kNone,
    "why the network is saturated; a search diagnoses a run about 10% past saturation"};
inline constexpr Real kDiagnosedRate{"rate", units::kLoad,
                                     "the rate of the run that was diagnosed"};
inline constexpr Sentences kSentences{"sentences", units::kNone, "the diagnosis in plain words"};

}  // namespace flitcube::figures
