#include "tb/replay/compactor.h"

#include "tb/migration/replan.h"

namespace flitcube {

std::optional<double> Compactor::move(const Layout& layout, const Targets& targets) {
  if (fabric_ == nullptr) return 0;
  const Config& config = fabric_->config();
  Cycle cycles = config.compaction.plan_cycles;
  // Planning may find a place that the allocator missed, and then nothing is suspended.
  if (targets != places_of(layout)) {
    Migration migration =
        plan_compaction(fabric_->topology(), config, fabric_->options(), layout, targets, options_)
            .migration;
    replan(*fabric_, migration);
    MigrationResult compaction = migrate(*fabric_, migration);
    cycles += config.node.suspend_cycles + compaction.cycles + config.node.resume_cycles;
    totals_.bytes_verified += compaction.bytes_verified;
    compaction.verdict.counters += totals_.verdict.counters;
    totals_.verdict = std::move(compaction.verdict);
  }
  if (!totals_.verdict.ok()) return std::nullopt;
  totals_.cycles += cycles;
  return config.seconds(cycles);
}

}  // namespace flitcube
