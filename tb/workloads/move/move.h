#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "sw/planner/move_plan.h"
#include "tb/experiment/experiment.h"
#include "tb/migration/migration.h"

namespace flitcube {

struct MoveSpec {
  Migration migration;
  // What is known before the run. The results start with these.
  Results plan;
  // It takes compaction.plan_cycles, and lists its `moves`.
  bool is_compaction = false;
};

// Attached to the results. Cycles count from the first command.
struct Moved {
  // That of the fabric in which that came.
  Cycle began = 0;
  // For each of Migration::jobs: from its first byte's leaving until its last was in place.
  std::vector<PhaseSpan> jobs;
  // Migration::content, read back from the new places.
  std::vector<std::uint8_t> content;
};

// Has the firmware move images, and checks every byte. Those of its jobs that `experiment` has are
// stopped first, and resume in their new places.
NamedWorkload move_workload(std::string name, MoveSpec spec, const Experiment& experiment);

// Sets `reliable_cost`, from two more runs of a reliable move on a healthy, empty network.
void add_reliable_cost(const Experiment& experiment, MoveSpec spec, const Context& context,
                       Results& results);

}  // namespace flitcube
