#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "sw/base/random.h"
#include "sw/topology/topology.h"

namespace flitcube {

// Gives the target of a packet from `source`, which may be the source itself.
using Pattern = std::function<NodeId(NodeId source, Random& random)>;

// As `--pattern` spells them.
std::vector<std::string> pattern_names();

// `text` is a name, or `hotspot:NODE:SHARE`. The seed chooses `randperm`'s permutation. Throws
// InputError if the pattern has no meaning on `topology`, which must outlive it.
Pattern make_pattern(std::string_view text, const Topology& topology, std::uint64_t seed);

// Node i sends to `target_of(i)`.
Pattern fixed_pattern(NodeId nodes, const std::function<NodeId(NodeId)>& target_of);

}  // namespace flitcube
