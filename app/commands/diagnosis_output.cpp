#include "app/commands/diagnosis_output.h"

#include <algorithm>
#include <array>

#include "app/commands/diagnosis_words.h"
#include "app/io/display.h"

namespace flitcube {
namespace {

// The lists are cut off after these; the counts are not.
constexpr std::size_t kListedChannels = 256;
constexpr std::size_t kListedFlows = 16;

// In the order of their enumerations.
constexpr std::array kCauseNames{"full-channels", "contention", "blocking", "overhead"};
constexpr std::array kKindNames{"link", "injection", "ejection", "loop"};
constexpr std::array kLimitNames{"clock", "narrow-link", "credit-loop", "eject-stall"};

Json channel_json(const ChannelState& channel, const Topology& topology) {
  Json fields{{"kind", kKindNames.at(static_cast<unsigned>(channel.kind))},
              {"from", channel.from},
              {"to", channel.to},
              {"port", channel.port},
              {"offered", channel.offered},
              {"use", channel.use},
              {"capacity", channel.capacity.flits},
              {"limit", kLimitNames.at(static_cast<unsigned>(channel.capacity.limit))}};
  if (const auto dimension = dimension_of(channel, topology)) fields["dimension"] = *dimension;
  return fields;
}

Json channels_json(const std::vector<ChannelState>& channels, const Topology& topology) {
  Json list = Json::array();
  for (const ChannelState& channel : at_most(kListedChannels, channels)) {
    list.push_back(channel_json(channel, topology));
  }
  return list;
}

Json roots_json(const Diagnosis& diagnosis, const Topology& topology) {
  Json roots = Json::array();
  for (const ChannelState& channel : at_most(kListedChannels, diagnosis.congestion.roots)) {
    const std::vector<FlowEnds>& flows = diagnosis.crossings.by_root[roots.size()];
    Json& root = roots.emplace_back(channel_json(channel, topology));
    root["flow_count"] = flows.size();
    root["flows"] = Json::array();
    for (const auto& [source, target] : at_most(kListedFlows, flows)) {
      root["flows"].push_back({{"source", source}, {"target", target}});
    }
  }
  return roots;
}

Json sufferers_json(const std::vector<Customer>& customers) {
  Json sufferers = Json::array();
  for (const Customer& customer : at_most(kListedFlows, customers)) {
    if (!suffers(customer)) break;
    sufferers.push_back({{"source", customer.source},
                         {"target", customer.target ? Json(*customer.target) : Json()},
                         {"hops", customer.hops},
                         {"offered", customer.offered},
                         {"accepted", customer.accepted}});
  }
  return sufferers;
}

Json hops_json(const std::vector<Throughput>& by_hops) {
  Json rows = Json::array();
  for (std::size_t hops = 0; hops < by_hops.size(); ++hops) {
    if (by_hops[hops].offered == 0) continue;
    rows.push_back({{"hops", hops}, {"served", by_hops[hops].served()}});
  }
  return rows;
}

}  // namespace

void add_diagnosis(Outcome& outcome, const Diagnosis& diagnosis, const Topology& topology,
                   const Config& config) {
  const Congestion& congestion = diagnosis.congestion;
  const std::vector<std::string> sentences = diagnosis_sentences(diagnosis, topology, config);
  outcome.fields["diagnosis"] = {{"cause", kCauseNames.at(static_cast<unsigned>(congestion.cause))},
                                 {"where", name_roots(congestion.roots, topology)},
                                 {"rate", diagnosis.rate},
                                 {"sentences", sentences},
                                 {"root_count", congestion.roots.size()},
                                 {"roots", roots_json(diagnosis, topology)},
                                 {"as_loaded_count", congestion.as_loaded.size()},
                                 {"as_loaded", channels_json(congestion.as_loaded, topology)},
                                 {"backed_up_count", congestion.backed_up.size()},
                                 {"backed_up", channels_json(congestion.backed_up, topology)},
                                 {"crossing_share", diagnosis.crossings.share},
                                 {"sufferers", sufferers_json(diagnosis.customers)},
                                 {"by_hops", hops_json(diagnosis.by_hops)}};
  for (const std::string& sentence : sentences) outcome.text += "  " + sentence + "\n";
}

}  // namespace flitcube
