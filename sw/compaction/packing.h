#pragma once

#include <optional>

#include "sw/compaction/targets.h"

namespace flitcube {

// Packs every job afresh, widest first and toward address 0. Jobs of one shape stay put where they
// can. It always succeeds on a hypercube; on a Banyan-Hypercube it is a search of bounded effort.
std::optional<Targets> repack(const Geometry& geometry, const Layout& layout);

// The same, with one more partition that stays free.
std::optional<Room> repack_around(const Geometry& geometry, const Layout& layout, Shape room);

}  // namespace flitcube
