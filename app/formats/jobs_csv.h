#pragma once

#include <span>
#include <string>

#include "tb/replay/replay.h"

namespace flitcube {

// The schedule, one row a job, in the columns that Batsim writes and evalys reads.
std::string jobs_csv(std::span<const LoggedJob> jobs, const Replay& replay,
                     const Geometry& geometry);

}  // namespace flitcube
