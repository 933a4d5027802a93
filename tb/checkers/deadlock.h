#pragma once

#include <vector>

#include "tb/checkers/verdict.h"

namespace flitcube {

// A cycle among the waits of a fabric that is stuck; empty if there is none.
std::vector<Link> find_deadlock(const Topology& topology, const RouterConfig& router,
                                const std::vector<Wait>& waits);

}  // namespace flitcube
