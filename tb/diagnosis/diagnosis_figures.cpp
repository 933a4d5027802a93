#include "tb/diagnosis/diagnosis_figures.h"

#include <array>

#include "tb/diagnosis/diagnosis_words.h"
#include "tb/measure/load_figures.h"

namespace flitcube {
namespace figures {
namespace {

constexpr Text kCause{
    "cause", units::kNone,
    "full-channels, contention (uneven load), blocking (even load) or overhead (of a packet)"};
constexpr Text kWhere{"where", units::kNone, "the roots of the congestion, in a few words"};
constexpr Whole kRootCount{"root_count", units::kNone,
                           "the number of roots: the channels at which the waiting ends"};
constexpr Rows kRoots{"roots", units::kNone,
                      "up to 256 roots of the congestion, the most loaded first"};
constexpr Whole kAsLoadedCount{
    "as_loaded_count", units::kNone,
    "the number of channels as loaded as the roots, which would be the next limit"};
constexpr Rows kAsLoaded{
    "as_loaded", units::kNone,
    "up to 256 channels as loaded as the roots, which would be the next limit"};
constexpr Whole kBackedUpCount{"backed_up_count", units::kNone,
                               "the number of links that only wait for room further on"};
constexpr Rows kBackedUp{"backed_up", units::kNone,
                         "up to 256 links that only wait for room further on, the worst first"};
constexpr Real kCrossingShare{"crossing_share", units::kShare,
                              "the packets whose routes cross a root"};
constexpr Rows kSufferers{
    "sufferers", units::kNone,
    "the 16 worst served flows, or sources, that get under 90% of what they offer"};
constexpr Rows kByHops{"by_hops", units::kNone,
                       "how well packets are served, for each length of route"};

constexpr Text kChannelKind{"kind", units::kNone,
                            "link, injection, ejection, or a node's loop to itself"};
constexpr Whole kPort{"port", units::kNone, "the port by which the channel leaves its node"};
constexpr Real kFlitsOffered{"offered", units::kFlitRate,
                             "what was made to be carried, in the second half of the measurement"};
constexpr Real kUse{"use", units::kFlitRate,
                    "what the channel carried, in the second half of the measurement"};
constexpr Real kCapacity{"capacity", units::kFlitRate, "the most that the channel can carry"};
constexpr Text kLimit{"limit", units::kNone,
                      "what sets the capacity: clock, narrow-link, credit-loop or eject-stall"};
constexpr Whole kDimension{"dimension", units::kNone,
                           "the dimension along which the link runs, on a cube, BH, mesh or torus"};
constexpr Whole kFlowCount{"flow_count", units::kNone,
                           "the number of flows that were seen to cross the root"};
constexpr Rows kFlows{"flows", units::kNone, "up to 16 flows that cross the root"};
constexpr Whole kSource{"source", units::kNone, "the node that sends"};
constexpr Whole kTarget{
    "target", units::kNone,
    "the node that receives; null if the row stands for all flows of its source"};
constexpr Real kMeanHops{"hops", units::kHops, "the mean length of the routes"};
constexpr Real kFlitsAccepted{"accepted", units::kFlitRate,
                              "what was delivered, in the second half of the measurement", kHigher};
constexpr Whole kHops{"hops", units::kHops, "the length of the route"};
constexpr Real kServed{"served", units::kShare,
                       "the flits delivered, of the flits offered on routes of one length",
                       kHigher};

// The lists are cut off after these; the counts are not.
constexpr std::size_t kListedChannels = 256;
constexpr std::size_t kListedFlows = 16;

// In the order of their enumerations.
constexpr std::array kCauseNames{"full-channels", "contention", "blocking", "overhead"};
constexpr std::array kKindNames{"link", "injection", "ejection", "loop"};
constexpr std::array kLimitNames{"clock", "narrow-link", "credit-loop", "eject-stall"};

Table channels_table(const std::vector<ChannelState>& channels, const Topology& topology) {
  Table table;
  for (const ChannelState& channel : channels) {
    if (table.size() == kListedChannels) break;
    Results& row = table.emplace_back();
    row.set(kChannelKind, kKindNames.at(static_cast<unsigned>(channel.kind)));
    row.set(kFrom, channel.from).set(kTo, channel.to).set(kPort, channel.port);
    row.set(kFlitsOffered, channel.offered).set(kUse, channel.use);
    row.set(kCapacity, channel.capacity.flits);
    row.set(kLimit, kLimitNames.at(static_cast<unsigned>(channel.capacity.limit)));
    if (const auto dimension = dimension_of(channel, topology)) row.set(kDimension, *dimension);
  }
  return table;
}

Table roots_table(const Diagnosis& diagnosis, const Topology& topology) {
  Table roots = channels_table(diagnosis.congestion.roots, topology);
  for (std::size_t root = 0; root < roots.size(); ++root) {
    const std::vector<FlowEnds>& crossing = diagnosis.crossings.by_root[root];
    Table flows;
    for (const auto& [source, target] : crossing) {
      if (flows.size() == kListedFlows) break;
      flows.emplace_back().set(kSource, source).set(kTarget, target);
    }
    roots[root].set(kFlowCount, crossing.size()).set(kFlows, std::move(flows));
  }
  return roots;
}

Table sufferers_table(const std::vector<Customer>& customers) {
  Table table;
  for (const Customer& customer : customers) {
    if (table.size() == kListedFlows || !suffers(customer)) break;
    Results& row = table.emplace_back();
    row.set(kSource, customer.source).set(kTarget, customer.target).set(kMeanHops, customer.hops);
    row.set(kFlitsOffered, customer.offered).set(kFlitsAccepted, customer.accepted);
  }
  return table;
}

Table hops_table(const std::vector<Throughput>& by_hops) {
  Table table;
  for (std::size_t hops = 0; hops < by_hops.size(); ++hops) {
    if (by_hops[hops].offered == 0) continue;
    table.emplace_back().set(kHops, hops).set(kServed, by_hops[hops].served());
  }
  return table;
}

}  // namespace
}  // namespace figures

void report_diagnosis(const Diagnosis& diagnosis, const Topology& topology, const Config& config,
                      Results& results) {
  using namespace figures;
  const Congestion& congestion = diagnosis.congestion;
  Results& why = results.group(kDiagnosis, kDiagnosis.key);
  why.set(kCause, kCauseNames.at(static_cast<unsigned>(congestion.cause)));
  why.set(kWhere, name_roots(congestion.roots, topology));
  why.set(kDiagnosedRate, diagnosis.rate);
  why.set(kSentences, diagnosis_sentences(diagnosis, topology, config));
  why.set(kRootCount, congestion.roots.size()).set(kRoots, roots_table(diagnosis, topology));
  why.set(kAsLoadedCount, congestion.as_loaded.size());
  why.set(kAsLoaded, channels_table(congestion.as_loaded, topology));
  why.set(kBackedUpCount, congestion.backed_up.size());
  why.set(kBackedUp, channels_table(congestion.backed_up, topology));
  why.set(kCrossingShare, diagnosis.crossings.share);
  why.set(kSufferers, sufferers_table(diagnosis.customers));
  why.set(kByHops, hops_table(diagnosis.by_hops));
  results.attach(diagnosis);
}

}  // namespace flitcube
