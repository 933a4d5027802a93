#pragma once

#include <optional>

#include "models/fabric/fabric.h"
#include "tb/workloads/traffic/traffic_spec.h"

namespace flitcube {

// The rate at which the busiest channel or server is full. It follows every route that the pattern
// and the routing can take, replies included, and simulates nothing. No router can beat it, and
// real ones saturate below it, since a blocked packet keeps channels idle. Nothing for flows, which
// have no rate, for multicasts, for routes that adapt, or if there are too many routes to follow.
std::optional<double> saturation_bound(const Fabric& fabric, const TrafficSpec& spec);

}  // namespace flitcube
