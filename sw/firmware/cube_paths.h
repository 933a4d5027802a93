#pragma once

#include <cstdint>

#include "sw/base/types.h"
#include "sw/firmware/bounded_list.h"
#include "sw/firmware/cube_move.h"

namespace flitcube {

enum class Strategy : std::uint8_t { kMultipath, kSingle, kEcube, kStepwise };

// The dimensions crossed, in order.
using Path = BoundedList<Port, kMaxDimensions + 2>;
using Paths = BoundedList<Path, kMaxDimensions + 1>;

// Sections are those of Tzeng and Chen, "Fast Compaction in Hypercubes". No two paths of these
// four functions, over all nodes of one move, share a directed channel. Each of a node's paths
// starts in a dimension of its own, which gives a d-cube in an n-cube n-d of them.

// Section 3.1, definition 2: the shortest paths. The node's flips are listed from the highest down,
// with a closing dimension in its partner's place. That list is rotated to start at each opposite
// or opening flip.
Paths definite_paths(const CubeMove& move, NodeId node);
// Section 3.1, definition 3: one for each closing flip. It crosses the partner, the other flips,
// that one, and the partner again.
Paths extended_paths(const CubeMove& move, NodeId node);
// Section 4: through a copy of the smallest subcube that holds both ends. It crosses an outside
// dimension, takes the node's first path, and crosses back.
Paths outside_paths(const CubeMove& move, NodeId node);
// Section 3.1: all n-d+1 paths of a move that half_overlaps().
Paths half_overlap_paths(const CubeMove& move, NodeId node);

// The paths of `node` under `strategy`; none if it stays where it is.
Paths migration_paths(const CubeMove& move, NodeId node, Strategy strategy);

// The `stepwise` path that is at `node` after `steps` hops; empty if there is none.
Path stepwise_path_through(const CubeMove& move, NodeId node, unsigned steps);

}  // namespace flitcube
