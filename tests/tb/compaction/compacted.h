#pragma once

#include "tb/compaction/compaction.h"
#include "tb/workloads/move/move.h"
#include "tb/workloads/move/move_figures.h"
#include "tests/support/experiments.h"

namespace flitcube {

struct Compacted : Compaction {
  Cycle cycles = 0;
  // By their start.
  std::vector<PhaseSpan> moves;
  std::uint64_t bytes_verified = 0;
  std::uint64_t bytes_copied = 0;
  Verdict verdict;
};

// On a new fabric that is like this one.
inline Compacted compact(const Fabric& like, const Layout& layout, const CompactionOptions& options,
                         const std::optional<Targets>& targets = std::nullopt) {
  using namespace figures;
  const Compaction plan =
      plan_compaction(like.topology(), like.config(), like.options(), layout, targets, options);
  const Experiment experiment = experiment_on(like.topology(), like.config(), like.options());
  const Results own =
      run_one(experiment, move_workload("compact", {plan.migration, {}, true}, experiment));
  Compacted result{
      plan, own[kPhases][kMigrate], {}, own[kBytesVerified], own[kBytesCopied], verdict_of(own)};
  for (const Results& move : own[kMoves]) result.moves.push_back({move[kStart], move[kEnd]});
  return result;
}

}  // namespace flitcube
