#include "tb/compaction/compaction.h"

#include <functional>
#include <optional>
#include <utility>

#include "models/engines/engines.h"
#include "sw/base/input_error.h"
#include "sw/compaction/concurrent.h"
#include "sw/compaction/cut_bound.h"
#include "sw/compaction/serial.h"
#include "tb/migration/images.h"
#include "tb/migration/timing_of.h"

namespace flitcube {
namespace {

// One way to carry out a compaction.
struct Candidate {
  Targets targets;
  Scheduling scheduling = Scheduling::kSerial;
  // Of the jobs that move, in the layout's order.
  Migration migration;
  Cycle cycles_at_most = kNever;
};

// Plans and chooses among the candidates for one layout.
class Planner {
 public:
  Planner(const Topology& topology, const Config& config, const FabricOptions& fabric,
          const Layout& layout, Strategy strategy)
      : topology_(topology),
        config_(config),
        fabric_(fabric),
        timing_(timing_of(topology, config)),
        bound_(topology, config),
        wiring_(topology, timing_.rates),
        layout_(layout),
        strategy_(strategy) {
    if (!timing_.rates.empty()) without_rates_.emplace(topology);
  }

  Candidate serial(const Targets& targets) const {
    Candidate candidate = unscheduled(targets);
    candidate.migration.schedule =
        plan_serial(topology_, layout_, targets, strategy_, timing_, *fabric_.context);
    candidate.migration.promises_no_blocking = plans_routes();
    return candidate;
  }

  // Concurrent moves to `targets`, unless serial ones, to those or to `packed`, are faster. The
  // concurrent plan has an upper bound on its time, and serial moves have a lower one. Unless those
  // show that the plan wins, both are simulated: alone, unpaced and not reliable.
  Candidate fastest(const Targets& targets, const std::optional<Targets>& packed) const {
    // A job alone is plan_move()'s to route.
    const bool overlaps = plans_routes() && movers(targets).size() > 1;
    Candidate best = overlaps ? concurrent(targets) : serial(targets);
    bool rehearsed = false;
    const auto challenge = [&](const Targets& rival_targets) {
      const Cycle at_least = serial_cycles_at_least(rival_targets);
      if (at_least < best.cycles_at_most && !std::exchange(rehearsed, true)) rehearse(best);
      if (at_least >= best.cycles_at_most) return;
      try {
        Candidate rival = serial(rival_targets);
        rehearse(rival);
        if (rival.cycles_at_most < best.cycles_at_most) best = std::move(rival);
      } catch (const InputError&) {
        // It moves too many bytes, or has routes too long for a packet: it is no rival.
      }
    };
    if (overlaps) challenge(targets);
    if (packed && *packed != targets) challenge(*packed);
    return best;
  }

  Cycle cut_bound(const Targets& targets) const {
    return cycles_at_least(
        [&](const CompactionNetwork& wiring) { return cut_load(wiring, layout_, targets); });
  }

 private:
  // `ecube` and `stepwise` are what a machine does without planning.
  bool plans_routes() const {
    return strategy_ == Strategy::kMultipath || strategy_ == Strategy::kSingle;
  }

  std::vector<JobIndex> movers(const Targets& targets) const {
    std::vector<JobIndex> jobs;
    for (JobIndex job = 0; job < layout_.size(); ++job) {
      if (layout_[job].partition != targets[job]) jobs.push_back(job);
    }
    return jobs;
  }

  Candidate unscheduled(const Targets& targets) const {
    Candidate candidate{targets};
    for (const JobIndex job : movers(targets)) {
      candidate.migration.jobs.push_back(
          {layout_[job].name, place_of(wiring_.geometry, layout_[job].partition),
           place_of(wiring_.geometry, targets[job]), layout_[job].bytes});
    }
    // Refuses too many bytes before any time goes into routes.
    images_of(topology_, candidate.migration, 0);
    return candidate;
  }

  Candidate concurrent(const Targets& targets) const {
    Candidate candidate = unscheduled(targets);
    const WorkPhase phase(*fabric_.context, "scheduling the moves");
    ConcurrentPlan plan =
        plan_concurrent(wiring_, layout_, targets, timing_, strategy_ == Strategy::kMultipath);
    candidate.scheduling = Scheduling::kConcurrent;
    candidate.migration.schedule.emplace_back(std::move(plan.move));
    candidate.cycles_at_most = plan.cycles_at_most;
    candidate.migration.has_timetable = true;
    // Channels are booked by the timing contract, and other routers may take longer.
    candidate.migration.promises_no_blocking =
        fabric_.eject_stall == 0 && has_stock_routers(config_, fabric_);
    return candidate;
  }

  Cycle cycles_at_least(const std::function<double(const CompactionNetwork&)>& load_on) const {
    const double load = load_on(wiring_);
    return bound_.cycles_at_least(without_rates_ ? load_on(*without_rates_) : load, load);
  }

  Cycle serial_cycles_at_least(const Targets& targets) const {
    const bool spreads = strategy_ == Strategy::kMultipath;
    Cycle cycles = 0;
    for (const JobIndex index : movers(targets)) {
      const Job& job = layout_[index];
      cycles += cycles_at_least([&](const CompactionNetwork& wiring) {
        return spreads ? load_alone(wiring, job, targets[index]) : job.bytes;
      });
    }
    return cycles;
  }

  void rehearse(Candidate& candidate) const {
    const WorkPhase phase(*fabric_.context, "trying a schedule");
    Config config = config_;
    config.engine = Engine::kFast;
    config.skip = true;
    Fabric stage(topology_, config);
    const MigrationResult result = migrate(stage, candidate.migration);
    candidate.cycles_at_most = result.verdict.deadlock.empty() ? result.cycles : kNever;
  }

  const Topology& topology_;
  const Config& config_;
  const FabricOptions& fabric_;
  SendTiming timing_;
  ChannelBound bound_;
  CompactionNetwork wiring_;
  std::optional<CompactionNetwork> without_rates_;
  const Layout& layout_;
  Strategy strategy_;
};

}  // namespace

Compaction plan_compaction(const Topology& topology, const Config& config,
                           const FabricOptions& fabric, const Layout& layout,
                           const std::optional<Targets>& targets,
                           const CompactionOptions& options) {
  const Geometry geometry = topology.geometry().value();
  const Planner planner(topology, config, fabric, layout, options.strategy);
  const Targets wanted = targets ? *targets : packed_targets(geometry, layout);
  Candidate best = options.scheduling == Scheduling::kSerial ? planner.serial(wanted)
                   : targets                                 ? planner.fastest(wanted, std::nullopt)
                             : planner.fastest(frugal_targets(geometry, layout), wanted);
  const Cycle bound = planner.cut_bound(best.targets);
  return {std::move(best.targets), best.scheduling, std::move(best.migration), bound};
}

}  // namespace flitcube
