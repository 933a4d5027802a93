#pragma once

#include <cstdint>
#include <functional>

#include "sw/topology/partition.h"

// Ordered pairs of distinct partitions of one shape.
namespace flitcube {

using PairVisitor = std::function<void(const Partition& from, const Partition& to)>;

std::uint64_t count_pairs(const Geometry& geometry);
void for_each_pair(const Geometry& geometry, const PairVisitor& visit);

// `from` is uniform over the partitions that can move, and `to` over its places. Pairs may repeat.
void for_random_pairs(const Geometry& geometry, std::uint64_t count, std::uint64_t seed,
                      const PairVisitor& visit);

}  // namespace flitcube
