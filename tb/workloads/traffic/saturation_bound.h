#pragma once

#include <optional>

#include "models/fabric/fabric.h"
#include "tb/workloads/traffic/traffic_spec.h"

namespace flitcube {

// The rate at which the busiest channel or server is full, from the routes that the pattern takes.
// Nothing for flows, for routes that adapt, or if there are too many routes to follow.
std::optional<double> saturation_bound(const Fabric& fabric, const TrafficSpec& spec);

}  // namespace flitcube
