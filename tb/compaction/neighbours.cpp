#include "tb/compaction/neighbours.h"

#include <algorithm>
#include <optional>

#include "sw/compaction/occupancy.h"
#include "tb/base/reference_fabric.h"
#include "tb/migration/replan.h"

namespace flitcube {
namespace {

constexpr Cycle kRecoveryCheckCycles = 100;

// Starts the move, and writes the timeline as things happen. After the move the jobs go on until
// their backlog has cleared, since the packets that meet it are delayed by the move too.
class Chronicler final : public Workload, private MigrationWatcher {
 public:
  Chronicler(Fabric& fabric, const Migration& migration, const Layout& layout,
             const Targets& targets, Timeline& timeline, JobTraffic& traffic)
      : fabric_(fabric),
        migration_(migration),
        timeline_(timeline),
        traffic_(traffic),
        old_owners_(owners_of(fabric.topology().geometry().value(), layout)),
        new_owners_(owners_of(fabric.topology().geometry().value(), moved_to(layout, targets))),
        images_on_the_way_(layout.size()) {
    const Geometry geometry = fabric.topology().geometry().value();
    for (std::size_t job = 0; job < layout.size(); ++job) {
      const std::vector<NodeId> from = nodes_of(geometry, layout[job].partition);
      const std::vector<NodeId> to = targets_of(geometry, layout[job].partition, targets[job]);
      for (std::size_t rank = 0; rank < from.size(); ++rank) {
        images_on_the_way_[job] += from[rank] != to[rank] ? 1 : 0;
      }
    }
    fabric.wake_at(timeline.move_start, *this);
  }

  MigrationResult finish(RunEnd end) const {
    return run_ ? run_->finish(end) : MigrationResult{.verdict = judge(fabric_, end)};
  }

 private:
  void on_leaving(NodeId from, Cycle cycle) override {
    Cycle& start = timeline_.pauses[old_owners_[from]].start;
    start = std::min(start, cycle);
  }

  void on_in_place(NodeId to, Cycle cycle) override {
    const JobIndex job = new_owners_[to];
    if (--images_on_the_way_[job] != 0) return;
    timeline_.pauses[job].end = cycle;
    if (++jobs_moved_ == migration_.jobs.size()) timeline_.move_end = cycle;
  }

  void on_wake(Cycle now) override {
    const Cycle latency = traffic_.take_longest_latency();
    if (!run_) {
      calm_latency_ = latency;
      run_.emplace(fabric_, migration_, static_cast<MigrationWatcher*>(this));
    } else if (run_->done()) {
      ended_ = std::min(ended_, now);
      // Jobs that overload their links by themselves never recover.
      const bool is_late = now - ended_ > ended_;
      if (latency <= calm_latency_ || is_late) end_traffic(now + 1);
    }
    if (now + 1 < timeline_.traffic_end) fabric_.wake_at(now + kRecoveryCheckCycles, *this);
  }

  void end_traffic(Cycle cycle) { timeline_.traffic_end = std::min(timeline_.traffic_end, cycle); }

  Fabric& fabric_;
  const Migration& migration_;
  Timeline& timeline_;
  JobTraffic& traffic_;
  std::vector<JobIndex> old_owners_;
  std::vector<JobIndex> new_owners_;
  std::vector<NodeId> images_on_the_way_;
  std::size_t jobs_moved_ = 0;
  std::optional<MigrationRun> run_;
  Cycle calm_latency_ = 0;
  Cycle ended_ = kNever;
};

NodeGroups places_of_talkers(const Geometry& geometry, const Layout& layout, const Targets& targets,
                             const std::vector<JobLoad>& loads) {
  NodeGroups groups;
  for (std::size_t job = 0; job < layout.size(); ++job) {
    if (loads[job].rate == 0) continue;
    groups.push_back(nodes_of(geometry, layout[job].partition));
    if (targets[job] != layout[job].partition) groups.push_back(nodes_of(geometry, targets[job]));
  }
  return groups;
}

}  // namespace

double JobCost::added_delay() const {
  const Latencies& slowed = with_moves.since;
  if (slowed.packets == 0) return 0;
  // Packets that a dead link lost leave the two sums with different terms.
  const double share =
      static_cast<double>(slowed.packets) / static_cast<double>(alone.since.packets);
  return static_cast<double>(slowed.sum) - share * static_cast<double>(alone.since.sum);
}

MigrationResult migrate_among_jobs(Fabric& fabric, Migration migration, const Layout& layout,
                                   const Targets& targets, const std::vector<JobLoad>& loads,
                                   NeighbourCosts& costs) {
  const Geometry geometry = fabric.topology().geometry().value();
  const bool shares_vc = fabric.config().router.vcs == 1;
  migration.has_company = true;
  replan(fabric, migration,
         shares_vc ? places_of_talkers(geometry, layout, targets, loads) : NodeGroups{});
  costs.cycles_alone = migrate(*reference_fabric(fabric), migration).cycles;

  Timeline timeline{.move_start = kJobWarmup,
                    .move_end = migration.jobs.empty() ? kJobWarmup : kNever,
                    .traffic_end = kLongestSlowdown * (costs.cycles_alone + kJobWarmup),
                    .pauses = std::vector<Pause>(layout.size())};
  JobTraffic traffic(fabric, layout, targets, loads, timeline);
  Chronicler chronicler(fabric, migration, layout, targets, timeline, traffic);
  MigrationResult result = chronicler.finish(fabric.run());

  timeline.traffic_end = std::min(timeline.traffic_end, fabric.now());
  const auto undisturbed = reference_fabric(fabric);
  JobTraffic same_packets(*undisturbed, layout, targets, loads, timeline);
  undisturbed->run();
  for (std::size_t job = 0; job < layout.size(); ++job) {
    const Pause pause = timeline.pauses[job];
    const Cycle end = std::min(pause.end, kJobWarmup + result.cycles);
    costs.jobs.push_back(
        {end - std::min(pause.start, end), traffic.packets()[job], same_packets.packets()[job]});
  }
  return result;
}

}  // namespace flitcube
