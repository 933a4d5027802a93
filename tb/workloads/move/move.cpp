#include "tb/workloads/move/move.h"

#include <algorithm>
#include <deque>
#include <numeric>
#include <optional>
#include <unordered_map>

#include "tb/experiment/seat.h"
#include "tb/experiment/studies.h"
#include "tb/migration/images.h"
#include "tb/migration/replan.h"
#include "tb/workloads/move/move_figures.h"

namespace flitcube {
namespace {

void report_rounds(Results& results, const std::vector<LiveRound>& rounds) {
  using namespace figures;
  Table table;
  std::uint64_t bytes = 0;
  for (const LiveRound& round : rounds) {
    table.emplace_back().set(kPages, round.pages).set(kRoundCycles, round.cycles);
    bytes += round.bytes;
  }
  results.set(kLiveRounds, rounds.size()).set(kBytesSent, bytes).set(kEachRound, std::move(table));
}

// Suspending, planning and resuming pass on the fabric's clock only if a job waits for them.
class Mover final : public Workload, private MigrationWatcher {
 public:
  explicit Mover(MoveSpec spec) : spec_(std::move(spec)), jobs_(spec_.migration.jobs.size()) {}

  void declare(Needs& needs) const override {
    needs.takes_routing = false;
    needs.keeps_paths_beside = [this](const Topology& network, const ChannelDependencies& routes) {
      return keeps_paths(network, spec_.migration.schedule, routes);
    };
  }

  void start(Scope& scope) override {
    seat_ = &Seat::of(scope);
    Migration& migration = spec_.migration;
    RouteBook& routes = seat_->stage.routes.value();
    migration.has_company = !jobs_.empty() && routes.has_company(seat_->entry);
    replan(fabric(), migration,
           migration.has_company ? routes.company_of(seat_->entry) : Company{});
    std::size_t job = 0;
    std::size_t images_left = 0;
    for (const Image& image : images_of(fabric().topology(), migration, 0)) {
      if (images_left == 0) images_left = migration.jobs[job++].from.nodes.size();
      --images_left;
      if (image.from == image.to) continue;
      leaving_[image.from] = arriving_[image.to] = job - 1;
      ++jobs_[job - 1].images_on_the_way;
    }
  }

  void on_wake(Cycle now) override {
    if (!std::exchange(has_begun_, true)) begin();
    if (now == launch_ && !run_) launch();
    for (; !resuming_.empty() && resuming_.front().first <= now; resuming_.pop_front()) {
      resume(resuming_.front().second);
    }
  }

  bool done() const override { return run_ && run_->done(); }

  void report(Results& results) const override {
    using namespace figures;
    const Config& config = fabric().config();
    MigrationResult result = run_ ? run_->result() : MigrationResult{};
    results.add(spec_.plan);
    const Cycle suspend = jobs_.empty() ? 0 : config.node.suspend_cycles;
    const Cycle resume = jobs_.empty() ? 0 : config.node.resume_cycles;
    const Cycle downtime = result.cycles - result.stop + resume;
    if (is_live()) result.cycles -= std::min(result.cycles, suspend);
    const Cycle cycles = suspend + plan_cycles() + result.cycles + resume;
    results.set(kCycles, cycles).set(kSeconds, config.seconds(cycles));
    Results& phases = results.group(kPhases, kPhases.key);
    phases.set(kSuspend, suspend)
        .set(kPlan, plan_cycles())
        .set(kMigrate, result.cycles)
        .set(kResume, resume);
    results.set(kBytesVerified, result.bytes_verified).set(kBytesCopied, result.bytes_copied);
    if (is_live()) report_rounds(results.set(kDowntime, downtime), result.live_rounds);
    const Transport& transport = spec_.migration.transport;
    results.set(kPace, transport.pace).set(kReliable, transport.reliable);
    results.set(kBytesResent, result.bytes_resent);
    if (transport.reliable) results.set(kDetours, result.detours);
    Moved moved{launch_ == kNever ? 0 : launch_, spans_of(result), std::move(result.content)};
    if (spec_.is_compaction) results.set(kMoves, moves_table(moved.jobs));
    results.attach(std::move(moved));
    for (const std::string& failure : result.verdict.failures) results.fail(failure);
    if (spec_.migration.promises_no_blocking) seat_->require_no_blocking(results);
  }

 private:
  struct Job {
    std::size_t images_on_the_way = 0;
    bool is_in_place = false;
  };

  Fabric& fabric() const { return seat_->fabric(); }
  bool is_live() const { return spec_.migration.live.has_value(); }
  Cycle plan_cycles() const {
    return spec_.is_compaction ? fabric().config().compaction.plan_cycles : 0;
  }
  // Null for a job that is only images.
  Site* site_of(std::size_t job) const {
    const std::string& name = seat_->entry.moves[job].job;
    return name.empty() ? nullptr : &seat_->site_of(name);
  }
  Occupant* occupant_of(std::size_t job) const {
    return site_of(job) != nullptr ? site_of(job)->occupant : nullptr;
  }

  void begin() {
    for (std::size_t job = 0; job < jobs_.size(); ++job)
      running_ += occupant_of(job) != nullptr ? 1 : 0;
    const auto launch_after = [this](Cycle delay) {
      launch_ = fabric().now() + delay + plan_cycles();
      seat_->wake_at(launch_);
    };
    if (running_ == 0) {
      launch_ = fabric().now();
    } else if (is_live()) {
      launch_after(0);
    } else {
      stop_occupants([this, launch_after] { launch_after(fabric().config().node.suspend_cycles); });
    }
  }

  // There must be some.
  void stop_occupants(const std::function<void()>& when_still) {
    for (std::size_t job = 0; job < jobs_.size(); ++job) {
      if (occupant_of(job) == nullptr) continue;
      occupant_of(job)->stop([this, job, when_still] {
        site_of(job)->stop_from(fabric().now());
        if (--running_ == 0) when_still();
      });
    }
  }

  void stop_jobs(std::function<void()> when_still) override {
    const auto all_are_still = [this, when_still = std::move(when_still)] {
      for (std::size_t job = 0; job < jobs_.size(); ++job) {
        if (site_of(job) != nullptr) site_of(job)->stop_from(fabric().now());
      }
      take_data();
      when_still();
    };
    running_ == 0 ? all_are_still() : stop_occupants(all_are_still);
  }

  void launch() {
    if (!is_live()) take_data();
    run_.emplace(fabric(), spec_.migration, static_cast<MigrationWatcher*>(this), seat_->account());
  }

  void take_data() {
    for (std::size_t job = 0; job < jobs_.size(); ++job) {
      for (NodeId rank = 0; occupant_of(job) != nullptr && rank < site_of(job)->nodes().size();
           ++rank) {
        const Occupant::Bytes data = occupant_of(job)->data_of(rank);
        const std::vector<std::uint8_t>& copy = data_.emplace_back(data.begin(), data.end());
        spec_.migration.data[site_of(job)->nodes()[rank]] = copy;
      }
    }
  }

  void on_leaving(NodeId from, Cycle cycle) override {
    const auto job = leaving_.find(from);
    if (job != leaving_.end() && site_of(job->second) != nullptr)
      site_of(job->second)->stop_from(cycle);
  }

  void on_in_place(NodeId to) override {
    const auto job = arriving_.find(to);
    if (job != arriving_.end() && --jobs_[job->second].images_on_the_way == 0)
      on_job_in_place(job->second);
  }

  void on_job_in_place(std::size_t job) {
    if (std::exchange(jobs_[job].is_in_place, true) || site_of(job) == nullptr) return;
    if (occupant_of(job) == nullptr) return resume(job);
    resuming_.emplace_back(fabric().now() + fabric().config().node.resume_cycles, job);
    seat_->wake_at(resuming_.back().first);
  }

  void on_end() override {
    for (std::size_t job = 0; job < jobs_.size(); ++job) {
      if (jobs_[job].images_on_the_way == 0) on_job_in_place(job);
    }
    seat_->wake_at(fabric().now());
  }

  void resume(std::size_t job) {
    Site& site = *site_of(job);
    site.resume(seat_->entry.moves[job].apply(fabric().topology(), site.nodes()), fabric().now());
    if (site.occupant == nullptr) return;
    std::vector<Occupant::Bytes> images;
    for (const NodeId node : site.nodes()) {
      images.push_back(run_.value().memory(node).first(spec_.migration.jobs[job].bytes));
    }
    site.occupant->resume(images);
  }

  std::vector<PhaseSpan> spans_of(const MigrationResult& result) const {
    std::vector<PhaseSpan> spans(jobs_.size(), {kNever, 0});
    for (const ImageSpan& image : result.images) {
      PhaseSpan& span = spans[leaving_.at(image.from)];
      span = {std::min(span.start, image.start), std::max(span.end, image.end)};
    }
    for (PhaseSpan& span : spans) span.start = std::min(span.start, span.end);
    return spans;
  }

  Table moves_table(const std::vector<PhaseSpan>& spans) const {
    using namespace figures;
    std::vector<std::size_t> order(spans.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t job) { return spans[job].start; });
    Table table;
    for (const std::size_t index : order) {
      const MovedJob& job = spec_.migration.jobs[index];
      Results& row = table.emplace_back().set(kJob, job.name);
      row.set(kFromPlace, to_string(fabric().topology(), job.from));
      row.set(kToPlace, to_string(fabric().topology(), job.to));
      row.set(kStart, spans[index].start).set(kEnd, spans[index].end);
    }
    return table;
  }

  MoveSpec spec_;
  Seat* seat_ = nullptr;
  std::vector<Job> jobs_;
  // By node: the job whose image leaves it, and the one whose image comes.
  std::unordered_map<NodeId, std::size_t> leaving_;
  std::unordered_map<NodeId, std::size_t> arriving_;
  bool has_begun_ = false;
  // Jobs that have yet to stop.
  std::size_t running_ = 0;
  Cycle launch_ = kNever;
  // What the jobs held when they stopped.
  std::deque<std::vector<std::uint8_t>> data_;
  std::optional<MigrationRun> run_;
  std::deque<std::pair<Cycle, std::size_t>> resuming_;
};

}  // namespace

NamedWorkload move_workload(std::string name, MoveSpec spec, const Experiment& experiment) {
  NamedWorkload workload{std::move(name)};
  for (const MovedJob& job : spec.migration.jobs) {
    const bool is_tenant = std::ranges::count(experiment.jobs, job.name, &Tenant::name) != 0;
    workload.moves.push_back({is_tenant ? job.name : "", job.from, job.to});
  }
  const auto shared = std::make_shared<const MoveSpec>(std::move(spec));
  workload.make = [shared] { return std::make_unique<Mover>(*shared); };
  workload.held_bytes = [shared](const Experiment&) {
    double bytes = 0;
    for (const MovedJob& job : shared->migration.jobs) {
      bytes += (shared->migration.live ? 3.0 : 2.0) * job.bytes *
               static_cast<double>(job.from.nodes.size());
    }
    return bytes;
  };
  workload.expected = [](const Experiment& whole, const NamedWorkload& self) {
    std::size_t senders = 0;
    for (const Relocation& move : self.moves) senders += move.from.nodes.size();
    return streams_from(senders, whole);
  };
  return workload;
}

void add_reliable_cost(const Experiment& experiment, MoveSpec spec, const Context& context,
                       Results& results) {
  using namespace figures;
  Experiment healthy = as_reference({experiment.network, experiment.config, experiment.options});
  healthy.options.link_deaths.clear();
  const auto cycles = [&](bool is_reliable) {
    spec.migration.transport.reliable = is_reliable;
    healthy.workloads = {move_workload("move", spec, healthy)};
    return run(healthy, context).workload("move")[kPhases][kMigrate];
  };
  const Cycle reliable = cycles(true);
  const Cycle plain = cycles(false);
  Results& cost = results.group(kReliableCost, kReliableCost.key);
  cost.set(kCyclesHealthy, reliable).set(kCyclesPlain, plain);
  cost.set(kRatio, plain == 0 ? 1 : static_cast<double>(reliable) / static_cast<double>(plain));
}

}  // namespace flitcube
