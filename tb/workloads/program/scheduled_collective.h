#pragma once

#include <memory>
#include <string>

#include "tb/experiment/experiment.h"
#include "tb/workloads/program/chunk_schedule.h"

namespace flitcube {

// As the figure `algorithm` gives it.
inline constexpr const char* kScheduledAlgorithm = "msccl";

// The schedule on the first nodes of `place`, with the figures of a collective. Throws InputError
// if those are too few.
NamedWorkload schedule_workload(std::string name, const Place& place,
                                const std::shared_ptr<const ChunkSchedule>& schedule,
                                const std::string& routing);

}  // namespace flitcube
