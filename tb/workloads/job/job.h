#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tb/experiment/experiment.h"
#include "tb/measure/load_figures.h"
#include "tb/workloads/collective/collective_job.h"

namespace flitcube {
namespace figures {

inline constexpr Whole kSteps{"steps", units::kNone, "that it finished", kNeither, "steps"};
inline constexpr Group kStepCycles{
    "step_cycles", units::kCycles, "the time of one step, with any downtime in it",
    kLower,        "a step",       "mean {mean} cycles, max {max}"};

}  // namespace figures

inline constexpr std::uint64_t kMaxJobSteps = 10'000'000;

// All ranks compute for so long, and then make the call, if there is one. The next part begins once
// the last rank has its result.
struct StepPart {
  Cycle compute = 0;
  std::optional<CollectiveCall> call;
};

struct JobSpec {
  std::uint64_t steps = 1;
  std::vector<StepPart> step;
  // Empty leaves the policy to the experiment.
  std::string routing;
};

// What the job of that name runs, which Experiment::add_job() has placed. A move stops it at once
// if it is computing, and otherwise when its collective has ended. Throws InputError if it would
// compute for longer than any run may last.
NamedWorkload job_workload(const std::string& name, JobSpec spec);

}  // namespace flitcube
