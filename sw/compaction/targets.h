#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sw/compaction/free_space.h"
#include "sw/planner/schedule.h"

// Where jobs should go. Nothing here routes. A layout's partitions must be valid and disjoint. A
// job keeps its shape and moves at most once. It lands on an aligned block, whose stars are the
// lowest bits.
namespace flitcube {

// One for each job of a layout, in its order; a job that stays has its own partition.
using Targets = std::vector<Partition>;

struct Room {
  // Free once the jobs are at `targets`.
  Partition freed;
  Targets targets;
};

// The subcubes that will do for a waiting job. A Banyan-Hypercube has only aligned partitions.
enum class Subcubes : std::uint8_t { kAligned, kAny };

// Tzeng and Chen's rule: toward address 0, largest job first. Equal jobs stay put where they can.
// On a Banyan-Hypercube the jobs are packed around the largest partition that a search can keep
// free. What is freed is aligned, since a buddy allocator can use nothing else.
Targets packed_targets(const Geometry& geometry, const Layout& layout);

// Frees as large an aligned partition as packed_targets(), and moves few bytes.
Targets frugal_targets(const Geometry& geometry, const Layout& layout);

// Frees a partition of one of `shapes`, moving few bytes: none if one is free already. On a
// hypercube it fails only if too few nodes are idle; on a Banyan-Hypercube it is a heuristic.
std::optional<Room> make_room(const Geometry& geometry, const Layout& layout,
                              const std::vector<Shape>& shapes,
                              Subcubes subcubes = Subcubes::kAligned);

// The same for any shape of the least size that holds `nodes`.
std::optional<Room> make_room(const Geometry& geometry, const Layout& layout, NodeId nodes,
                              Subcubes subcubes = Subcubes::kAligned);

// The targets that move nothing.
Targets places_of(const Layout& layout);

// `layout`, with its jobs at `targets`.
Layout moved_to(Layout layout, const Targets& targets);

}  // namespace flitcube
