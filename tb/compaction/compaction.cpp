#include "tb/compaction/compaction.h"

#include <algorithm>
#include <functional>
#include <optional>
#include <utility>

#include "models/engines/engines.h"
#include "sw/base/input_error.h"
#include "sw/base/status_line.h"
#include "sw/compaction/concurrent.h"
#include "sw/compaction/cut_bound.h"
#include "sw/compaction/serial.h"
#include "tb/migration/images.h"
#include "tb/migration/migration.h"
#include "tb/migration/replan.h"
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

// Plans, chooses among and runs the candidates for one layout.
class CompactionRun {
 public:
  CompactionRun(Fabric& fabric, const Layout& layout, const CompactionOptions& options)
      : fabric_(fabric),
        timing_(timing_of(fabric.topology(), fabric.config())),
        bound_(fabric.topology(), fabric.config()),
        wiring_(fabric.topology(), timing_.rates),
        layout_(layout),
        options_(options),
        strategy_(options.strategy) {
    if (!timing_.rates.empty()) without_rates_.emplace(fabric.topology());
  }

  Candidate serial(const Targets& targets) const {
    Candidate candidate = unscheduled(targets);
    candidate.migration.schedule = plan_serial(fabric_.topology(), layout_, targets, strategy_,
                                               timing_, *fabric_.options().context);
    candidate.migration.promises_no_blocking = plans_routes();
    return candidate;
  }

  // Concurrent moves to `targets`, unless serial ones, to those or to `packed`, are faster.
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

  Compaction run(Candidate candidate) const {
    Migration& migration = candidate.migration;
    migration.transport = options_.transport;
    std::optional<NeighbourCosts> neighbours;
    MigrationResult migrated;
    if (options_.loads.empty()) {
      // Stalls upset a timetable as other traffic does.
      const bool is_upset =
          fabric_.options().eject_stall > 0 && candidate.scheduling == Scheduling::kConcurrent;
      if (is_upset || migration.transport.uses_frames()) replan(fabric_, migration);
      migrated = migrate(fabric_, migration);
    } else {
      migrated = migrate_among_jobs(fabric_, migration, layout_, candidate.targets, options_.loads,
                                    neighbours.emplace());
    }
    return {candidate.targets,
            candidate.scheduling,
            migrated.cycles,
            cycles_at_least([&](const CompactionNetwork& wiring) {
              return cut_load(wiring, layout_, candidate.targets);
            }),
            job_spans(candidate.targets, migrated.images),
            migrated.bytes_verified,
            migrated.bytes_copied,
            std::move(migrated.verdict),
            migrated.bytes_resent,
            migrated.detours,
            std::move(neighbours)};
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
      candidate.migration.jobs.push_back(layout_[job]);
      candidate.migration.targets.push_back(targets[job]);
    }
    // Refuses too many bytes before any time goes into routes.
    images_of(wiring_.geometry, candidate.migration, 0);
    return candidate;
  }

  Candidate concurrent(const Targets& targets) const {
    Candidate candidate = unscheduled(targets);
    const WorkPhase phase(*fabric_.options().context, "scheduling the moves");
    ConcurrentPlan plan =
        plan_concurrent(wiring_, layout_, targets, timing_, strategy_ == Strategy::kMultipath);
    candidate.scheduling = Scheduling::kConcurrent;
    candidate.migration.schedule.emplace_back(std::move(plan.move));
    candidate.cycles_at_most = plan.cycles_at_most;
    candidate.migration.promises_no_blocking = keeps_timetables(fabric_);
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

  // Where the bounds leave the choice open, a simulation on the side settles it.
  void rehearse(Candidate& candidate) const {
    const StatusPhase phase("trying a schedule");
    Config config = fabric_.config();
    config.engine = Engine::kFast;
    config.skip = true;
    Fabric stage(fabric_.topology(), config);
    const MigrationResult result = migrate(stage, candidate.migration);
    candidate.cycles_at_most = result.verdict.deadlock.empty() ? result.cycles : kNever;
  }

  std::vector<JobSpan> job_spans(const Targets& targets,
                                 const std::vector<ImageSpan>& images) const {
    const std::vector<JobIndex> owners = owners_of(wiring_.geometry, layout_);
    std::vector<JobSpan> by_job(layout_.size(), {0, kNever, 0});
    for (const ImageSpan& image : images) {
      JobSpan& span = by_job[owners[image.from]];
      span.start = std::min(span.start, image.start);
      span.end = std::max(span.end, image.end);
    }
    std::vector<JobSpan> spans;
    for (const JobIndex job : movers(targets)) {
      spans.push_back({job, std::min(by_job[job].start, by_job[job].end), by_job[job].end});
    }
    std::ranges::stable_sort(spans, {}, &JobSpan::start);
    return spans;
  }

  Fabric& fabric_;
  SendTiming timing_;
  ChannelBound bound_;
  CompactionNetwork wiring_;
  std::optional<CompactionNetwork> without_rates_;
  const Layout& layout_;
  const CompactionOptions& options_;
  Strategy strategy_;
};

}  // namespace

bool keeps_timetables(const Fabric& fabric) {
  return fabric.options().eject_stall == 0 && has_stock_routers(fabric.config(), fabric.options());
}

Compaction move_jobs(Fabric& fabric, const Layout& layout, const Targets& targets,
                     const CompactionOptions& options) {
  const CompactionRun run(fabric, layout, options);
  return run.run(options.scheduling == Scheduling::kSerial ? run.serial(targets)
                                                           : run.fastest(targets, std::nullopt));
}

Compaction compact(Fabric& fabric, const Layout& layout, const CompactionOptions& options) {
  const Geometry geometry = fabric.topology().geometry().value();
  const Targets packed = packed_targets(geometry, layout);
  if (options.scheduling == Scheduling::kSerial) return move_jobs(fabric, layout, packed, options);
  const CompactionRun run(fabric, layout, options);
  return run.run(run.fastest(frugal_targets(geometry, layout), packed));
}

}  // namespace flitcube
