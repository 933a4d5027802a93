#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "sw/base/random.h"
#include "sw/topology/place.h"

namespace flitcube {

struct FlowWeight {
  NodeId source = 0;
  NodeId target = 0;
  double weight = 0;
};

// Who sends to whom.
struct Pattern {
  // The target of a packet, which may be the source itself.
  std::function<NodeId(NodeId source, Random& random)> draw;
  // The same as chances, for the saturation bound: this share goes to any node, and the rest to one
  // of the source's other targets.
  double uniform_share = 0;
  std::function<std::vector<NodeId>(NodeId source)> other_targets;
  // If there are any, they take the place of those two, and sources differ in their rates.
  std::vector<FlowWeight> weights;
};

// What a pattern is made from.
struct PatternRequest {
  const Topology& topology;
  // The endpoints.
  NodeId nodes;
  std::uint64_t seed;
  // The name, then its arguments.
  std::vector<std::string_view> words;

  // Throws InputError unless the nodes are a power of two.
  unsigned address_bits() const;
};

// A row of patterns.inc.
struct PatternKind {
  std::string_view name;
  // Such as `:NODE:SHARE`. Users may leave out any from the end.
  std::string_view arguments;
  Pattern (*make)(const PatternRequest&);
  std::string_view help;
};

std::span<const PatternKind> pattern_kinds();

// `text` is a name with its arguments, such as `hotspot:3:0.2`. Throws InputError if the pattern
// has no meaning on `topology`, which must outlive it.
Pattern make_pattern(std::string_view text, const Topology& topology, std::uint64_t seed);

// The same for the ranks of a place, as if they were a network of their own.
Pattern make_pattern(std::string_view text, const Topology& topology, const Place& place,
                     std::uint64_t seed);

// Packets in proportion to the weights, which are above 0. Nodes that are no source send nothing.
Pattern weighted_pattern(NodeId nodes, std::vector<FlowWeight> weights);

// Node i sends to `target_of(i)`.
Pattern fixed_pattern(NodeId nodes, const std::function<NodeId(NodeId)>& target_of);

}  // namespace flitcube
