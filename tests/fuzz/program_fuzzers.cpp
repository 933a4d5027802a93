// A program that is read is also run, if that is quick.
#include "app/formats/goal.h"
#include "app/formats/msccl.h"
#include "sw/topology/make_topology.h"
#include "tb/workloads/program/program.h"
#include "tb/workloads/program/scheduled_collective.h"
#include "tests/fuzz/targets.h"

namespace flitcube {
namespace {

constexpr NodeId kFuzzedRanks = 4;

void run_on_a_square(NamedWorkload workload) {
  Experiment experiment{make_topology("cube:2")};
  experiment.add(std::move(workload));
  run(experiment);
}

}  // namespace

void fuzz_goal(const std::string& text) {
  const auto program =
      std::make_shared<RankProgram>(read_goal(LineReader::from_text("fuzz", text), 1000));
  if (program->ranks > kFuzzedRanks) return;
  for (RankOp& op : program->ops) {
    if (op.kind == RankOp::Kind::kSend) op.amount %= 256;
  }
  run_on_a_square(program_workload("goal", program, {0, 1, 2, 2}, {}));
}

void fuzz_msccl(const std::string& text) {
  const auto schedule =
      std::make_shared<ChunkSchedule>(read_msccl(LineReader::from_text("fuzz", text), 100));
  if (schedule->held_bytes() > 1e5) return;
  run_on_a_square(schedule_workload("msccl", {{0, 1, 2, 3}}, schedule, ""));
}

}  // namespace flitcube
