#include "tb/diagnosis/diagnosis_words.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <map>
#include <set>
#include <span>

#include "models/config/settings.h"
#include "models/config/timing.h"
#include "sw/base/text.h"
#include "sw/topology/irregular/dimensions.h"

namespace flitcube {
namespace {

using Sentences = std::vector<std::string>;
using ChannelStates = std::vector<ChannelState>;

constexpr std::size_t kExamples = 3;
constexpr double kServedWell = 0.9;

// `a, b and c`.
std::string in_a_list(std::vector<std::string> items) {
  const std::string last = items.back();
  items.pop_back();
  return items.empty() ? last : joined(items, ", ") + " and " + last;
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

// Rounded down, so that nothing below a threshold reads as equal to it.
std::string percent(double share) {
  return fmt::format("{}%", std::floor(100 * std::min(share, 1.0) + 1e-9));
}

const char* kind_noun(ChannelKind kind) {
  constexpr std::array kNouns{"link", "injection channel", "ejection channel", "loopback channel"};
  return kNouns.at(static_cast<unsigned>(kind));
}

std::string name_channel(const ChannelState& channel) {
  if (channel.kind == ChannelKind::kLink) {
    return fmt::format("link {}->{}", channel.from, channel.to);
  }
  return fmt::format("{} of node {}", kind_noun(channel.kind), channel.from);
}

// Of one kind.
std::string name_channels(const ChannelStates& channels, const Topology& topology) {
  std::set<unsigned> dimensions;
  std::set<NodeId> starts;
  std::set<NodeId> ends;
  for (const ChannelState& channel : channels) {
    if (const auto dimension = dimension_of(channel, topology)) dimensions.insert(*dimension);
    starts.insert(channel.from);
    ends.insert(channel.to);
  }
  const bool are_links = channels[0].kind == ChannelKind::kLink;
  std::string name = counted(channels.size(), kind_noun(channels[0].kind));
  if (channels.size() == 1) {
    name = "the " + name_channel(channels[0]);
  } else if (ends.size() == 1) {
    name += fmt::format(" {} node {}", are_links ? "into" : "of", channels[0].to);
  } else if (starts.size() == 1) {
    name += fmt::format(" out of node {}", channels[0].from);
  }
  if (dimensions.empty()) return name;
  std::vector<std::string> numbers;
  numbers.reserve(dimensions.size());
  for (const unsigned dimension : dimensions) numbers.push_back(std::to_string(dimension));
  return fmt::format("{} in dimension{} {}", name, numbers.size() > 1 ? "s" : "",
                     in_a_list(numbers));
}

// Those of one kind and limit together, in the order of their first members.
std::vector<ChannelStates> groups_of(const ChannelStates& channels) {
  std::vector<ChannelStates> groups;
  for (const ChannelState& channel : channels) {
    const auto group = std::ranges::find_if(groups, [&](const ChannelStates& known) {
      return known[0].kind == channel.kind && known[0].capacity.limit == channel.capacity.limit;
    });
    (group == groups.end() ? groups.emplace_back() : *group).push_back(channel);
  }
  return groups;
}

std::string describe_load(const ChannelStates& group) {
  const ChannelState& worst = group[0];
  const std::string subject = group.size() == 1
                                  ? name_channel(worst)
                                  : fmt::format("most loaded, the {},", name_channel(worst));
  std::string text = fmt::format("The {} is offered {:.3g} flits a cycle and carries {:.3g}",
                                 subject, worst.offered, worst.use);
  if (worst.capacity.limit == Capacity::Limit::kClock) return text + ".";
  constexpr std::array kReasons{"", "it is a narrow link",
                                "its buffers do not cover its credit loop", "its target stalls"};
  return text + fmt::format("; its limit is {:.3g}, because {}.", worst.capacity.flits,
                            kReasons.at(static_cast<unsigned>(worst.capacity.limit)));
}

// The settings under which a packet keeps a channel while no flit moves.
std::vector<std::string> costly_settings(const Config& config, const Topology& topology) {
  std::vector<std::string> settings;
  for (const char* name :
       {"router.switching", "router.head_cycles", "router.vc_allocator", "router.vc_release"}) {
    const ConfigKey& key = *find_config_key(name);
    if (!key.has_default(config)) settings.push_back(key.name + "=" + key.text(config));
  }
  if (config.router.buffer_flits < credit_round_trip(config, kinds_of_link(config, topology))) {
    settings.push_back(fmt::format("router.buffer_flits={}", config.router.buffer_flits));
  }
  return settings;
}

void say_cause(const Congestion& congestion, const Topology& topology, Sentences& sentences) {
  const std::string roots = name_roots(congestion.roots, topology);
  if (congestion.cause == Cause::kFullChannels) {
    sentences.push_back(fmt::format("The congestion is rooted in {}, which {} full.", roots,
                                    congestion.roots.size() == 1 ? "is" : "are"));
    return;
  }
  sentences.push_back(
      fmt::format("Full channels are not the cause: the fullest carries {} of what it can.",
                  percent(congestion.fullest.fill())));
  if (congestion.cause == Cause::kOverhead) {
    sentences.push_back(
        fmt::format("Packets hardly meet, but each takes longer to send than its flits do, so the "
                    "queues grow at {}.",
                    roots));
  } else if (congestion.cause == Cause::kContention) {
    sentences.push_back(
        fmt::format("Packets block one another, and the load is heaviest on {}.", roots));
  } else {
    sentences.emplace_back(
        "The load is even, and packets block one another everywhere: one that waits holds up "
        "those behind it, while the channels that they need stand idle (head-of-line blocking).");
  }
}

void say_remedies(const Congestion& congestion, const Topology& topology, const Config& config,
                  Sentences& sentences) {
  if (congestion.cause == Cause::kFullChannels) return;
  if (const auto settings = costly_settings(config, topology); !settings.empty()) {
    sentences.push_back(
        fmt::format("Channels idle within or between packets under {}.", in_a_list(settings)));
  }
  if (congestion.overloaded > 0) {
    sentences.push_back(
        fmt::format("Even if nothing blocked, the load would be too much for at least {}.",
                    counted(congestion.overloaded, "channel")));
  } else if (congestion.cause != Cause::kOverhead) {
    sentences.emplace_back("More virtual channels or deeper buffers may help.");
  }
}

void say_as_loaded(const Congestion& congestion, const Topology& topology, Sentences& sentences) {
  if (congestion.as_loaded.empty()) return;
  ChannelStates all = congestion.as_loaded;
  double fill = 0;
  for (const ChannelState& channel : all) fill += channel.fill() / static_cast<double>(all.size());
  std::ranges::copy_if(congestion.roots, std::back_inserter(all), [&](const ChannelState& root) {
    return root.kind == congestion.roots[0].kind;
  });
  sentences.push_back(
      fmt::format("The next limit would be {} with about as much load, now {} busy. Together, the "
                  "most loaded are {}.",
                  counted(congestion.as_loaded.size(), "more channel"), percent(fill),
                  name_roots(all, topology)));
}

void say_backed_up(const Congestion& congestion, const Topology& topology, Sentences& sentences) {
  if (congestion.backed_up.empty() || congestion.roots.empty()) return;
  sentences.push_back(fmt::format("Merely backed up, waiting for room further on: {}.",
                                  name_channels(congestion.backed_up, topology)));
}

std::string name_flow(const FlowEnds& flow) {
  return fmt::format("{} to {}", flow.first, flow.second);
}

void say_crossings(const Diagnosis& diagnosis, Sentences& sentences) {
  const Crossings& crossings = diagnosis.crossings;
  if (crossings.any_root.empty() || crossings.by_root[0].empty()) return;
  const std::vector<FlowEnds>& all = crossings.any_root;
  const bool has_one_target =
      all.size() > 1 &&
      std::ranges::count(all, all[0].second, &FlowEnds::second) == std::ssize(all);
  const std::vector<FlowEnds>& first = crossings.by_root[0];
  std::vector<std::string> names;
  for (const FlowEnds& flow : std::span(first).first(std::min(kExamples, first.size())))
    names.push_back(name_flow(flow));
  if (first.size() > kExamples) names.push_back(with_commas(first.size() - kExamples) + " more");
  sentences.push_back(fmt::format(
      "{} of the packets cross there, in {}{}{}. Over the {} go{} {}.", percent(crossings.share),
      crossings.is_sample ? "at least " : "", counted(all.size(), "flow"),
      has_one_target ? fmt::format(", all to node {}", all[0].second) : "",
      name_channel(diagnosis.congestion.roots[0]), first.size() == 1 ? "es the flow" : " the flows",
      in_a_list(names)));
}

std::string name_customer(const Customer& customer) {
  if (!customer.target) {
    return fmt::format("node {} ({})", customer.source, percent(customer.served()));
  }
  return fmt::format("{} ({:.3g} hop{}, {})", name_flow({customer.source, *customer.target}),
                     customer.hops, customer.hops == 1 ? "" : "s", percent(customer.served()));
}

void say_sufferers(const Diagnosis& diagnosis, Sentences& sentences) {
  const std::vector<Customer>& customers = diagnosis.customers;
  if (customers.empty()) return;
  const char* noun = customers[0].target ? "flow" : "source";
  const std::vector<FlowEnds>& crossing = diagnosis.crossings.any_root;
  std::vector<std::string> worst;
  std::size_t sufferers = 0;
  std::size_t bystanders = 0;
  for (const Customer& customer : customers) {
    if (!suffers(customer)) break;
    if (++sufferers <= kExamples) worst.push_back(name_customer(customer));
    if (!customer.target) continue;
    if (!std::ranges::binary_search(crossing, FlowEnds(customer.source, *customer.target))) {
      ++bystanders;
    }
  }
  if (sufferers == 0) {
    sentences.push_back(fmt::format("No {} gets less than {} of what it offers.", noun,
                                    percent(customers[0].served())));
    return;
  }
  sentences.push_back(fmt::format(
      "{} of {} get{} less than {} of what they offer. Worst off: {}. The best served gets {}.",
      with_commas(sufferers), counted(customers.size(), noun), sufferers == 1 ? "s" : "",
      percent(kServedWell), in_a_list(worst), percent(customers.back().served())));
  if (bystanders == 0 || crossing.empty()) return;
  sentences.push_back(fmt::format("Of those, {} cross{} no root, and wait{} behind other packets.",
                                  with_commas(bystanders), bystanders == 1 ? "es" : "",
                                  bystanders == 1 ? "s" : ""));
}

// Packets to their own source are left out, since they meet no others.
void say_lengths(const std::vector<Throughput>& by_hops, Sentences& sentences) {
  std::map<std::size_t, double> served;
  for (std::size_t hops = 1; hops < by_hops.size(); ++hops) {
    if (by_hops[hops].offered > 0) served[hops] = by_hops[hops].served();
  }
  if (served.empty()) return;
  const auto [shortest, most] = *served.begin();
  const auto [longest, least] = *served.rbegin();
  if (least >= kServedWell * std::min(most, 1.0)) return;
  sentences.push_back(fmt::format(
      "Long flows {} short ones: those of {} get {} of what they offer, and those of {} get {}.",
      least < most / 2 ? "are starved beside" : "fare worse than", counted(longest, "hop"),
      percent(least), counted(shortest, "hop"), percent(most)));
}

}  // namespace

std::optional<unsigned> dimension_of(const ChannelState& channel, const Topology& topology) {
  return channel.kind == ChannelKind::kLink ? dimension_of(topology, channel.port) : std::nullopt;
}

bool suffers(const Customer& customer) { return customer.served() < kServedWell; }

std::string name_roots(const ChannelStates& roots, const Topology& topology) {
  if (roots.empty()) return "everywhere";
  std::vector<std::string> names;
  for (const ChannelStates& group : groups_of(roots)) {
    names.push_back(name_channels(group, topology));
  }
  return joined(names, ", and ");
}

Sentences diagnosis_sentences(const Diagnosis& diagnosis, const Topology& topology,
                              const Config& config) {
  const Congestion& congestion = diagnosis.congestion;
  Sentences sentences;
  say_cause(congestion, topology, sentences);
  for (const ChannelStates& group : groups_of(congestion.roots)) {
    sentences.push_back(describe_load(group));
  }
  say_as_loaded(congestion, topology, sentences);
  say_backed_up(congestion, topology, sentences);
  say_crossings(diagnosis, sentences);
  say_sufferers(diagnosis, sentences);
  say_lengths(diagnosis.by_hops, sentences);
  say_remedies(congestion, topology, config, sentences);
  return sentences;
}

}  // namespace flitcube
