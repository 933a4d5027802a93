#include "tb/traffic/background.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "sw/base/input_error.h"
#include "tb/base/reference_fabric.h"
#include "tb/migration/replan.h"

namespace flitcube {
namespace {

std::vector<bool> nodes_of_move(const Topology& topology, const Migration& migration) {
  std::vector<bool> involved(topology.node_count());
  const Geometry geometry = topology.geometry().value();
  for (std::size_t job = 0; job < migration.jobs.size(); ++job) {
    for (const Partition& place : {migration.jobs[job].partition, migration.targets[job]}) {
      for (const NodeId node : nodes_of(geometry, place)) involved[node] = true;
    }
  }
  if (std::ranges::count(involved, false) < 2) {
    throw InputError(fmt::format(
        "--background needs nodes for the other jobs, but the move's two places fill {}",
        topology.name()));
  }
  return involved;
}

}  // namespace

LoadedMigration migrate_under_load(Fabric& fabric, Migration migration, TrafficSpec background) {
  const Topology& topology = fabric.topology();
  background.absent = nodes_of_move(topology, migration);
  if (fabric.config().router.vcs > 1) background.vc_class = VcClass::kUpper;
  const auto senders = static_cast<NodeId>(std::ranges::count(background.absent, false));
  migration.promises_no_blocking = false;
  migration.has_company = true;
  if (migration.transport.uses_frames()) {
    NodeGroups company;
    if (!background.vc_class || routing_policy(background.routing).needs_vc_classes) {
      company.emplace_back(topology.node_count());
      std::iota(company[0].begin(), company[0].end(), 0);
    }
    replan(fabric, migration, company);
  }

  LoadedMigration result;
  result.cycles_alone = migrate(*reference_fabric(fabric), migration).cycles;
  background.cycles =
      std::min(kLongestSlowdown * (result.cycles_alone + background.warmup), kMaxTrafficCycles);
  std::optional<MigrationRun> run;
  TrafficGenerator generator(fabric, background, [&] { return run && run->done(); });
  // Keeps the clock going, should the traffic be too sparse to.
  Workload bystander;
  fabric.wake_at(generator.window_start(), bystander);
  fabric.run(generator.window_start());
  run.emplace(fabric, migration);
  result.migration = run->finish(fabric.run());
  result.with_move = summarize(generator, senders);

  const auto undisturbed = reference_fabric(fabric);
  TrafficGenerator same_packets(*undisturbed, background,
                                [&] { return undisturbed->now() >= generator.window_end(); });
  undisturbed->run();
  result.without_move = summarize(same_packets, senders);
  return result;
}

}  // namespace flitcube
