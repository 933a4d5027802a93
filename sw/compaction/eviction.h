#pragma once

#include <optional>

#include "sw/compaction/targets.h"

namespace flitcube {

// Clears one of the cheapest partitions of `shapes`. Its jobs take, largest first, the places that
// are cheapest to clear of smaller jobs, and so on down. Every other job stays where it is. This is
// a heuristic: other moves may be cheaper.
std::optional<Room> evict_for(const Geometry& geometry, const Layout& layout,
                              const std::vector<Shape>& shapes, Subcubes subcubes);

}  // namespace flitcube
