#include "tb/traffic/background.h"

#include <fmt/core.h>

#include <algorithm>

#include "models/engines/engines.h"
#include "sw/base/input_error.h"

namespace flitcube {
namespace {

// A deadlock or an unfair arbiter can hold the move up for as long as the traffic lasts, so that
// has an end.
constexpr Cycle kLongestSlowdown = 100;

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
  // The two runs for comparison are unwatched, and take the quickest engine that has these routers.
  Config reference = fabric.config();
  const FabricOptions& options = fabric.options();
  if (reference.engine != Engine::kRtl || !has_own_rtl(options)) reference.engine = Engine::kFast;
  const FabricOptions alike{.rtl_nodes = options.rtl_nodes,
                            .rtl_dir = options.rtl_dir,
                            .eject_stall = options.eject_stall,
                            .rtl_parameters = options.rtl_parameters,
                            .port_timeout = options.port_timeout};
  migration.promises_no_blocking = false;

  LoadedMigration result;
  {
    Fabric empty(topology, reference, alike);
    result.cycles_alone = migrate(empty, migration).cycles;
  }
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

  Fabric undisturbed(topology, reference, alike);
  TrafficGenerator same_packets(undisturbed, background,
                                [&] { return undisturbed.now() >= generator.window_end(); });
  undisturbed.run();
  result.without_move = summarize(same_packets, senders);
  return result;
}

}  // namespace flitcube
