#pragma once

#include <cstdint>
#include <vector>

#include "sw/firmware/collective/steps.h"
#include "sw/routing/routing.h"
#include "tb/workloads/collective/collective_job.h"

namespace flitcube {

// The routes between the ranks of a job. Neighbours take the link between them, in `near_class`,
// and other ranks a route of `routing`.
class RankRoutes {
 public:
  // `job` and `routing` must outlive this.
  RankRoutes(const CollectiveJob& job, const Routing& routing, std::uint64_t seed,
             VcClass near_class = VcClass::kFirst)
      : job_(job), routing_(routing), random_(seed), near_class_(near_class) {}

  // A message leaves once on each. There is one, unless `peer` is kAllOthers. Throws InputError if
  // one is too long for the firmware.
  std::vector<Route> between(Rank rank, Rank peer);

 private:
  Route route_between(NodeId from, NodeId to);

  const CollectiveJob& job_;
  const Routing& routing_;
  Random random_;
  VcClass near_class_;
};

}  // namespace flitcube
