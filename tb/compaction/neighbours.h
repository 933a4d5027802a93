#pragma once

#include <vector>

#include "tb/compaction/job_traffic.h"
#include "tb/migration/migration.h"

namespace flitcube {

// For which the jobs send before the first of them moves.
inline constexpr Cycle kJobWarmup = 1000;

struct JobCost {
  // From its first byte's leaving until its last was in place; 0 if it stayed.
  Cycle stood_still = 0;
  // Its packets beside the moves, and the very same ones without those.
  JobPackets with_moves;
  JobPackets alone;

  // Summed over the packets that arrived, until the network had recovered. It can be a little below
  // zero by chance.
  double added_delay() const;
};

struct NeighbourCosts {
  // The same moves in an empty network.
  Cycle cycles_alone = 0;
  // One for each job of the layout.
  std::vector<JobCost> jobs;
};

// Runs `migration`, which takes the jobs of `layout` to `targets`, on a new fabric while each job
// sends its load. A job that moves stops, and resumes in its new place. The schedule is replanned
// so that nothing can deadlock. The verdict's counters cover the jobs' packets too.
MigrationResult migrate_among_jobs(Fabric& fabric, Migration migration, const Layout& layout,
                                   const Targets& targets, const std::vector<JobLoad>& loads,
                                   NeighbourCosts& costs);

}  // namespace flitcube
