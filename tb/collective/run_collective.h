#pragma once

#include <cstdint>

#include "models/fabric/fabric.h"
#include "sw/routing/routing.h"
#include "tb/checkers/verdict.h"
#include "tb/collective/collective_job.h"

namespace flitcube {

struct CollectiveResult {
  // Until the last rank has its result.
  Cycle cycles = 0;
  // Of all ranks' results.
  std::uint64_t bytes_verified = 0;
  Verdict verdict;
};

// Gives each rank its data and its routes, has the firmware run `collective` on a new fabric, and
// checks every byte of the results. Neighbours take the link between them, and other ranks a route
// of `routing`. If that makes every route one link of all-port routers, a blocked cycle fails the
// run. Throws InputError if the data does not fit in memory.
CollectiveResult run_collective(Fabric& fabric, const CollectiveJob& job,
                                const Collective& collective, const Routing& routing);

}  // namespace flitcube
