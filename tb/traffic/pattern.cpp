#include "tb/traffic/pattern.h"

#include <fmt/core.h>

#include <array>
#include <bit>
#include <numeric>

#include "sw/base/input_error.h"
#include "sw/base/text.h"

namespace flitcube {
namespace {

struct PatternRequest {
  const Topology& topology;
  NodeId nodes;
  std::uint64_t seed;
  // The name, then its arguments.
  std::vector<std::string_view> words;

  unsigned address_bits() const {
    if (std::has_single_bit(nodes)) return std::countr_zero(nodes);
    throw InputError(fmt::format(
        "the pattern {} permutes address bits, so it needs a power of two of nodes; {} has {}",
        words.front(), topology.name(), nodes));
  }
};

Pattern rotation_pattern(const PatternRequest& request, unsigned places) {
  const unsigned bits = request.address_bits();
  return fixed_pattern(request.nodes, [&](NodeId node) {
    return (node << places | node >> (bits - places)) & (request.nodes - 1);
  });
}

Pattern uniform_pattern(const PatternRequest& request) {
  return [nodes = request.nodes](NodeId, Random& random) {
    return static_cast<NodeId>(random.below(nodes));
  };
}

Pattern bitcomp_pattern(const PatternRequest& request) {
  return fixed_pattern(request.nodes, [&](NodeId node) { return request.nodes - 1 - node; });
}

Pattern bitrev_pattern(const PatternRequest& request) {
  return fixed_pattern(request.nodes, [bits = request.address_bits()](NodeId node) {
    NodeId reversed = 0;
    for (unsigned bit = 0; bit < bits; ++bit) reversed = reversed << 1 | (node >> bit & 1);
    return reversed;
  });
}

Pattern transpose_pattern(const PatternRequest& request) {
  return rotation_pattern(request, request.address_bits() / 2);
}

Pattern shuffle_pattern(const PatternRequest& request) {
  return rotation_pattern(request, request.nodes > 1 ? 1 : 0);
}

Pattern neighbor_pattern(const PatternRequest& request) {
  if (request.nodes == 1) return uniform_pattern(request);
  return [&topology = request.topology](NodeId source, Random& random) {
    for (;;) {
      const auto port = static_cast<Port>(random.below(topology.port_count()));
      if (const auto far = topology.reverse({source, port})) return far->node;
    }
  };
}

Pattern hotspot_pattern(const PatternRequest& request) {
  const auto& words = request.words;
  const auto hot = static_cast<NodeId>(
      words.size() > 1 ? parse_integer(words[1], "the hotspot's node", 0, request.nodes - 1) : 0);
  const double share = words.size() > 2 ? parse_real(words[2], "the hotspot's share", 0, 1) : 0.1;
  return [hot, share, nodes = request.nodes](NodeId, Random& random) {
    return random.chance(share) ? hot : static_cast<NodeId>(random.below(nodes));
  };
}

Pattern randperm_pattern(const PatternRequest& request) {
  std::vector<NodeId> targets(request.nodes);
  std::iota(targets.begin(), targets.end(), 0);
  Random(request.seed).shuffle(targets);
  return fixed_pattern(request.nodes, [&](NodeId node) { return targets[node]; });
}

struct PatternMaker {
  const char* name;
  Pattern (*make)(const PatternRequest&);
  std::size_t max_arguments = 0;
};

constexpr std::array<PatternMaker, 8> kPatternMakers{{
    {"uniform", uniform_pattern},
    {"bitcomp", bitcomp_pattern},
    {"bitrev", bitrev_pattern},
    {"transpose", transpose_pattern},
    {"shuffle", shuffle_pattern},
    {"neighbor", neighbor_pattern},
    {"hotspot", hotspot_pattern, 2},
    {"randperm", randperm_pattern},
}};

}  // namespace

std::vector<std::string> pattern_names() {
  std::vector<std::string> names;
  names.reserve(kPatternMakers.size());
  for (const PatternMaker& maker : kPatternMakers) names.emplace_back(maker.name);
  return names;
}

Pattern make_pattern(std::string_view text, const Topology& topology, std::uint64_t seed) {
  const PatternRequest request{topology, topology.node_count(), seed, split(text, ":")};
  const std::string_view name = request.words.empty() ? text : request.words.front();
  const PatternMaker& maker = kPatternMakers[parse_choice(name, "the pattern", pattern_names())];
  if (request.words.size() - 1 > maker.max_arguments) {
    throw InputError(fmt::format(
        "the pattern '{}' has too many parts; only hotspot:NODE:SHARE takes arguments", text));
  }
  return maker.make(request);
}

Pattern fixed_pattern(NodeId nodes, const std::function<NodeId(NodeId)>& target_of) {
  std::vector<NodeId> targets(nodes);
  for (NodeId node = 0; node < nodes; ++node) targets[node] = target_of(node);
  return [targets = std::move(targets)](NodeId source, Random&) { return targets[source]; };
}

}  // namespace flitcube
