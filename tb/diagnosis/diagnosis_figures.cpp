#include "tb/diagnosis/diagnosis_figures.h"

#include <array>

#include "tb/diagnosis/diagnosis_words.h"
#include "tb/measure/load_figures.h"

namespace flitcube {
namespace figures {
namespace {

constexpr Text kCause{"cause", units::kNone, "full-channels, contention, blocking or overhead"};
constexpr Text kWhere{"where", units::kNone, "the roots in words"};
constexpr Whole kRootCount{"root_count", units::kNone, "the channels where it starts"};
constexpr Rows kRoots{"roots", units::kNone, "those channels, the most loaded first"};
constexpr Whole kAsLoadedCount{"as_loaded_count", units::kNone, "the channels that fill next"};
constexpr Rows kAsLoaded{"as_loaded", units::kNone, "those channels"};
constexpr Whole kBackedUpCount{"backed_up_count", units::kNone, "the links that are only held up"};
constexpr Rows kBackedUp{"backed_up", units::kNone, "those links, the worst first"};
constexpr Real kCrossingShare{"crossing_share", units::kShare, "the packets that cross a root"};
constexpr Rows kSufferers{"sufferers", units::kNone, "the worst served flows or sources"};
constexpr Rows kByHops{"by_hops", units::kNone, "how well packets are served, by their hops"};

constexpr Text kChannelKind{"kind", units::kNone, "link, injection, ejection or loop"};
constexpr Whole kPort{"port", units::kNone, "by which it leaves"};
constexpr Real kFlitsOffered{"offered", units::kFlitRate, "what it was asked to carry"};
constexpr Real kUse{"use", units::kShare, "what it carried"};
constexpr Real kCapacity{"capacity", units::kFlitRate, "the most that it can carry"};
constexpr Text kLimit{"limit", units::kNone, "what sets that"};
constexpr Whole kDimension{"dimension", units::kNone, "along which it runs"};
constexpr Whole kFlowCount{"flow_count", units::kNone, "the flows that cross it"};
constexpr Rows kFlows{"flows", units::kNone, "the first of those"};
constexpr Whole kSource{"source", units::kNone, "the node that sends"};
constexpr Whole kTarget{"target", units::kNone, "the node that receives"};
constexpr Real kMeanHops{"hops", units::kHops, "the mean"};
constexpr Real kFlitsAccepted{"accepted", units::kFlitRate, "what was delivered", kHigher};
constexpr Whole kHops{"hops", units::kHops, "of the packets"};
constexpr Real kServed{"served", units::kShare, "of their flits, those delivered", kHigher};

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
