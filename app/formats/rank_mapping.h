#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "app/io/line_reader.h"
#include "sw/topology/topology.h"

namespace flitcube {

// For each rank of a trace, program or task graph, its node if it has one. The last has.
using RankMapping = std::vector<std::optional<NodeId>>;

// A table with the columns `rank`, or `task`, and `node`. Several ranks may share a node.
RankMapping read_rank_mapping(LineReader lines, const Topology& topology);
// Rank r is on endpoint r.
RankMapping same_numbers(const Topology& topology);

inline std::optional<NodeId> node_of_rank(const RankMapping& mapping, std::uint64_t rank) {
  return rank < mapping.size() ? mapping[rank] : std::nullopt;
}

}  // namespace flitcube
