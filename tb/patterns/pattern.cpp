#include "tb/patterns/pattern.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <memory>

#include "sw/base/input_error.h"
#include "sw/base/named.h"
#include "sw/base/text.h"
#include "sw/topology/make_topology.h"

namespace flitcube {

#define FLITCUBE_PATTERN(name, arguments, make, help) Pattern make(const PatternRequest&);
#include "tb/patterns/patterns.inc"
#undef FLITCUBE_PATTERN

std::span<const PatternKind> pattern_kinds() {
  static constexpr std::array kKinds{
#define FLITCUBE_PATTERN(...) PatternKind{__VA_ARGS__},
#include "tb/patterns/patterns.inc"
#undef FLITCUBE_PATTERN
  };
  return kKinds;
}

Pattern make_pattern(std::string_view text, const Topology& topology, std::uint64_t seed) {
  const PatternRequest request{topology, topology.endpoint_count(), seed, split(text, ":")};
  const std::string_view name = request.words.empty() ? text : request.words.front();
  const PatternKind& kind = row_named(pattern_kinds(), name, "the pattern");
  if (std::ssize(request.words) - 1 <= std::ranges::count(kind.arguments, ':'))
    return kind.make(request);

  std::vector<std::string> usages;
  for (const PatternKind& other : pattern_kinds()) {
    if (!other.arguments.empty())
      usages.push_back(fmt::format("{}{}", other.name, other.arguments));
  }
  throw InputError(fmt::format("the pattern '{}' has too many parts; only {} takes arguments", text,
                               joined(usages, " or ")));
}

// A partition keeps its dimensions, and a list of nodes is a line.
Pattern make_pattern(std::string_view text, const Topology& topology, const Place& place,
                     std::uint64_t seed) {
  if (place.nodes == whole_network(topology).nodes) return make_pattern(text, topology, seed);
  std::string sides;
  const auto& partition = place.partition;
  for (NodeId nodes = partition ? partition->block.size() : 1; nodes > 1; nodes /= 2) sides += "2x";
  sides += std::to_string(partition ? partition->levels : place.nodes.size());
  const std::shared_ptr<const Topology> ranks = make_topology("mesh:" + sides);
  Pattern pattern = make_pattern(text, *ranks, seed);
  pattern.draw = [ranks, draw = pattern.draw](NodeId rank, Random& random) {
    return draw(rank, random);
  };
  return pattern;
}

Pattern weighted_pattern(NodeId nodes, std::vector<FlowWeight> weights) {
  // For each source, its targets with the running sum of their weights.
  std::vector<std::vector<FlowWeight>> choices(nodes);
  for (FlowWeight flow : weights) {
    std::vector<FlowWeight>& own = choices[flow.source];
    flow.weight += own.empty() ? 0 : own.back().weight;
    own.push_back(flow);
  }
  const auto draw = [choices = std::move(choices)](NodeId source, Random& random) {
    const std::vector<FlowWeight>& own = choices[source];
    const double point = random.unit() * own.back().weight;
    return std::ranges::upper_bound(own.begin(), own.end() - 1, point, {}, &FlowWeight::weight)
        ->target;
  };
  return {.draw = draw, .weights = std::move(weights)};
}

unsigned PatternRequest::address_bits() const {
  if (std::has_single_bit(nodes)) return std::countr_zero(nodes);
  throw InputError(fmt::format(
      "the pattern {} permutes address bits, so it needs a power of two of nodes; {} has {}",
      words.front(), topology.name(), nodes));
}

Pattern fixed_pattern(NodeId nodes, const std::function<NodeId(NodeId)>& target_of) {
  std::vector<NodeId> targets(nodes);
  for (NodeId node = 0; node < nodes; ++node) targets[node] = target_of(node);
  return {.draw = [targets](NodeId source, Random&) { return targets[source]; },
          .other_targets = [targets](NodeId source) { return std::vector{targets[source]}; }};
}

}  // namespace flitcube
