#include "tb/migration/verification.h"

#include <memory>

#include "sw/planner/move_plan.h"
#include "tb/checkers/plan_checker.h"
#include "tb/migration/migration.h"
#include "tb/migration/move_pairs.h"
#include "tb/migration/timing_of.h"

namespace flitcube {
namespace {

MigrationResult check_move(Fabric& fabric, const MovePlan& plan, ByteCount bytes) {
  const Migration migration = migration_of(plan, bytes);
  MigrationResult result = migrate(fabric, migration);
  for (const std::string& fault :
       {check_mapping(fabric.topology(), plan),
        migration.promises_no_blocking ? check_disjoint(fabric.topology(), plan) : ""}) {
    if (!fault.empty()) result.verdict.failures.push_back(fault);
  }
  return result;
}

void record_failure(Verification& total, const std::string& pair, const Verdict& verdict) {
  if (total.failed_pairs == 0) {
    total.verdict.deadlock = verdict.deadlock;
    total.verdict.mismatch = verdict.mismatch;
  }
  if (++total.failed_pairs <= Verification::kMaxNamedFailures) {
    total.verdict.failures.push_back(pair + ": " + verdict.failures.front());
  }
}

}  // namespace

Verification verify(const Topology& topology, const Config& config, const FabricOptions& fabric,
                    const VerificationOptions& options) {
  const Geometry geometry = topology.geometry().value();
  const std::uint64_t pairs = options.sample.value_or(count_pairs(geometry));
  Config stepping = config;
  stepping.skip = false;
  // One fabric serves pair after pair, until a failure may have left flits in it.
  auto shared = std::make_unique<Fabric>(topology, stepping, fabric);
  FabricOptions unwatched = fabric;
  unwatched.vcd.clear();

  const SendTiming timing = timing_of(topology, config);
  Verification total;
  WorkPhase phase(*fabric.context, "pairs");
  const auto visit = [&](const Partition& from, const Partition& to) {
    const MovePlan plan = plan_move(topology, from, to, options.strategy, timing, options.bytes);
    const MigrationResult result = check_move(*shared, plan, options.bytes);
    for (const NodeMove& move : plan.moves) total.paths += move.routes.size();
    total.bytes_verified += result.bytes_verified;
    total.verdict.counters += result.verdict.counters;
    phase.advance(++total.pairs, pairs);
    if (total.failed_pairs == 0) total.active_cycles += result.cycles;
    if (result.verdict.ok()) return;
    if (total.failed_pairs == 0) {
      total.activity = shared->activity();
      total.active_cycles = shared->now();
    }
    record_failure(total, to_string(geometry, from) + " to " + to_string(geometry, to),
                   result.verdict);
    shared.reset();
    shared = std::make_unique<Fabric>(topology, stepping, unwatched);
  };
  if (options.sample) {
    for_random_pairs(geometry, pairs, config.seed, visit);
  } else {
    for_each_pair(geometry, visit);
  }
  if (total.failed_pairs == 0) total.activity = shared->activity();
  audit_credits(*shared, total.verdict);
  return total;
}

}  // namespace flitcube
