#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tb/experiment/experiment.h"
#include "tb/measure/load_figures.h"
#include "tb/workloads/collective/collective_job.h"
#include "tb/workloads/program/chunk_schedule.h"

namespace flitcube {
namespace figures {

inline constexpr Whole kSteps{"steps", units::kNone, "that it finished", kNeither, "steps"};
inline constexpr Group kStepCycles{
    "step_cycles", units::kCycles, "the time of one step, with any downtime in it",
    kLower,        "a step",       "mean {mean} cycles, max {max}"};

}  // namespace figures

inline constexpr std::uint64_t kMaxJobSteps = 10'000'000;

// All ranks compute for so long, and then run one of the other three, if there is any. The next
// part begins once the last rank has its result.
struct StepPart {
  Cycle compute = 0;
  std::optional<CollectiveCall> call;
  // These two take the job's first nodes.
  std::shared_ptr<const ChunkSchedule> schedule;
  std::shared_ptr<const RankProgram> program;

  // That of either; null if it has neither.
  const RankProgram* any_program() const { return schedule ? &schedule->program : program.get(); }
  bool communicates() const { return call || any_program() != nullptr; }
};

struct JobSpec {
  std::uint64_t steps = 1;
  std::vector<StepPart> step;
  // Empty leaves the policy to the experiment.
  std::string routing;
};

// What the job of that name runs, which Experiment::add_job() has placed. A move stops it at once
// if it is computing, and otherwise when that part has ended. Throws InputError if it would
// compute for longer than any run may last.
NamedWorkload job_workload(const std::string& name, JobSpec spec);

}  // namespace flitcube
