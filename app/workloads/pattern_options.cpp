#include "app/workloads/pattern_options.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <unordered_map>

#include "app/formats/flow_file.h"
#include "app/workloads/reader.h"
#include "sw/base/text.h"

namespace flitcube {
namespace {

constexpr std::string_view kFlowsPrefix = "file:";

constexpr auto kFlowUnits = std::to_array<Named<bool>>({
    {"weight", false, "shares of --rate"},
    {"MB/s", true, "at clock.mhz, unless a rate is given"},
});

Values<std::string> pattern_name() {
  Values<std::string> values = any_text("NAME", usages_in(pattern_kinds()));
  values.form.lines.push_back(
      usage_line("file:FLOWS.csv", "a table of source,target,weight, a task graph or a matrix"));
  values.form.file = FileRole::kInput;
  values.form.file_prefix = kFlowsPrefix;
  return values;
}

// Every source that has a target sends at the same rate.
Pattern own_pattern(const OwnFunctions& functions, std::string_view key, NodeId ranks) {
  std::vector<FlowWeight> flows;
  for (NodeId rank = 0; rank < ranks; ++rank) {
    const std::vector<FlowWeight> own = functions.pattern(key, rank, ranks);
    double total = 0;
    for (const FlowWeight& flow : own) total += flow.weight;
    for (const FlowWeight& flow : own) {
      if (flow.weight > 0) flows.push_back({rank, flow.target, flow.weight / total});
    }
  }
  if (flows.empty()) throw InputError("the pattern gives no source a target");
  return weighted_pattern(ranks, std::move(flows));
}

// For each task, the rank of its node.
RankMapping ranks_of_tasks(const std::string& file, const Topology& network, const Place& place) {
  std::unordered_map<NodeId, NodeId> rank_of;
  for (NodeId rank = 0; rank < place.nodes.size(); ++rank) rank_of[place.nodes[rank]] = rank;
  RankMapping tasks = read_rank_mapping(LineReader(file), network);
  for (std::optional<NodeId>& node : tasks) {
    if (node && !rank_of.contains(*node)) {
      throw InputError(
          fmt::format("{} has a task on node {}, which is not among those that send", file, *node));
    }
    if (node) node = rank_of[*node];
  }
  return tasks;
}

}  // namespace

void PatternOptions::declare(Options& options) {
  options.add("--pattern", name_, pattern_name(), "Where each node sends");
  options
      .add("--mapping", mapping_, input_file(),
           "CSV of task,node: where the tasks of that file run")
      .needs("--pattern", "--mapping is for the tasks of --pattern file:FLOWS");
  options
      .add("--flow-unit", has_bandwidths_, value_among(kFlowUnits),
           "What that file's numbers are, if not as it says")
      .needs("--pattern", "--flow-unit is for --pattern file:FLOWS");
}

std::optional<double> PatternOptions::apply(const Invocation& invocation, const Place& sources,
                                            const Place* targets, bool is_in_file,
                                            Pattern& pattern) const {
  const std::string_view name = trimmed(name_.value);
  const bool is_file = lower_case(name).starts_with(kFlowsPrefix);
  const bool is_own = invocation.functions.pattern && name.starts_with(kOwnPattern);
  if (!is_file && (mapping_ || has_bandwidths_)) {
    throw InputError("--mapping and --flow-unit are for --pattern file:FLOWS");
  }
  if ((is_file || is_own) && targets != nullptr) {
    throw InputError(fmt::format("--targets cannot be used with {}, which names the targets",
                                 is_file ? "a file of flows" : "a function"));
  }
  if (is_file)
    return apply_file(std::string(name.substr(kFlowsPrefix.size())), invocation, sources, pattern);
  const auto make = [&] {
    if (is_own) return own_pattern(invocation.functions, name, sources.nodes.size());
    return make_pattern(name, *invocation.network(), targets != nullptr ? *targets : sources,
                        invocation.config.seed);
  };
  pattern = is_in_file ? for_option("--pattern", make) : make();
  return std::nullopt;
}

std::optional<double> PatternOptions::apply_file(const std::string& path,
                                                 const Invocation& invocation, const Place& sources,
                                                 Pattern& pattern) const {
  RankMapping ranks;
  if (mapping_) ranks = ranks_of_tasks(*mapping_, *invocation.network(), sources);
  for (NodeId rank = 0; !mapping_ && rank < sources.nodes.size(); ++rank) ranks.emplace_back(rank);
  FlowFile file = read_flow_file(LineReader(path), ranks);
  std::set<NodeId> senders;
  double total = 0;
  for (const FlowWeight& flow : file.flows) {
    senders.insert(flow.source);
    total += flow.weight;
  }
  pattern = weighted_pattern(sources.nodes.size(), std::move(file.flows));
  if (!has_bandwidths_.value_or(file.has_bandwidths)) return std::nullopt;
  return total / static_cast<double>(senders.size()) / invocation.config.clock.mhz;
}

}  // namespace flitcube
