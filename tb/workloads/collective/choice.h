#pragma once

#include <span>
#include <string>

#include "tb/experiment/experiment.h"
#include "tb/workloads/collective/collective_job.h"

namespace flitcube {

// Gives each call that names no algorithm the one that should be fastest on `place`, if it had the
// experiment's network to itself. A job that is a cube keeps to its own links. `routing` may be
// empty, as for a workload.
void choose_algorithms(const Experiment& experiment, const Place& place, const std::string& routing,
                       std::span<CollectiveCall> calls, const Context& context);

}  // namespace flitcube
