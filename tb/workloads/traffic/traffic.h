#pragma once

#include <string>

#include "tb/experiment/experiment.h"
#include "tb/workloads/traffic/traffic_spec.h"

namespace flitcube {

// Synthetic traffic. From here on it is the workload's Load that counts, and not the spec's.
NamedWorkload traffic_workload(std::string name, TrafficSpec spec);

}  // namespace flitcube
