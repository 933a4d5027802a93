#pragma once

#include <optional>

#include "models/fabric/fabric.h"
#include "tb/traffic/traffic_spec.h"

namespace flitcube {

// The rate at which the busiest channel is full, from the routes that the pattern takes. Nothing
// for flows, for routes that adapt, or if there are too many routes to follow.
std::optional<double> saturation_bound(const Fabric& fabric, const TrafficSpec& spec);

}  // namespace flitcube
