#pragma once

#include <vector>

#include "models/config/config.h"

namespace flitcube {

// How many the RTL has of each kind of part, such as a stored bit, a crosspoint or an input of an
// arbiter. Parts of a kind take about the same area in any router.
std::vector<double> count_parts(const RouterConfig& router, unsigned links);

}  // namespace flitcube
