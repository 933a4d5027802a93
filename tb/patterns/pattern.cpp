#include "tb/patterns/pattern.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

#include "sw/base/input_error.h"
#include "sw/base/named.h"
#include "sw/base/text.h"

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
