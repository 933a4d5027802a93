#include "tb/workloads/job/job.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <memory>
#include <utility>

#include "sw/base/input_error.h"
#include "sw/base/text.h"
#include "tb/experiment/seat.h"
#include "tb/workloads/collective/collective_run.h"

namespace flitcube {
namespace {

class RunningJob final : public Workload, private Occupant {
 public:
  RunningJob(std::string name, JobSpec spec) : name_(std::move(name)), spec_(std::move(spec)) {}

  void declare(Needs& needs) const override {
    std::vector<CollectiveCall> calls;
    for (const StepPart& part : spec_.step) {
      if (part.call) calls.push_back(*part.call);
    }
    needs = {.routing = spec_.routing,
             .takes_routing = !calls.empty(),
             .job = name_,
             .pairs = far_peers(calls)};
  }

  void start(Scope& scope) override {
    seat_ = &Seat::of(scope);
    const Experiment& experiment = seat_->stage.experiment;
    const bool may_plan_paths =
        spec_.routing.empty() && std::ranges::any_of(experiment.jobs, [&](const Tenant& job) {
          return job.name == name_ && is_list(*experiment.network, job.place);
        });
    // What cannot run in one of its places is refused before anything runs.
    for (const std::vector<NodeId>& nodes : seat_->stage.routes.value().places_of(seat_->needs)) {
      for (std::size_t part = 0; part < spec_.step.size(); ++part) {
        if (const auto& call = spec_.step[part].call)
          plans_.try_emplace({nodes, part}, *seat_, nodes, *call, may_plan_paths);
      }
    }
    seat_->site_of(name_).occupant = this;
  }

  void on_wake(Cycle now) override {
    if (now < seat_->entry.at) return;
    if (!std::exchange(has_begun_, true)) {
      step_start_ = now;
      begin_part(now);
      if (still_since_ != kNever) still_since_ = now;
    }
    while (!done() && still_since_ == kNever && take_next_stage(now)) {
    }
  }

  bool done() const override { return steps_.batches.count() == spec_.steps; }

  void report(Results& results) const override {
    using namespace figures;
    results.set(kSteps, steps_.batches.count());
    Results& step = results.group(kStepCycles, kStepCycles.key);
    step.set(kMean, steps_.batches.mean()).set(kMax, steps_.histogram.max());
    results.set(kCycles, seat_->cycles())
        .set(kSeconds, seat_->fabric().config().seconds(seat_->cycles()));
    results.set(kDowntime, downtime_).set(kBytesVerified, bytes_verified_);
    results.set(kRouting, seat_->needs.routing).add(failures_);
    if (is_in_call_) run_->check(results);
  }

 private:
  Cycle now() const { return seat_->fabric().now(); }

  void begin_part(Cycle now) { compute_until(now + spec_.step[part_].compute); }

  void compute_until(Cycle cycle) {
    compute_end_ = cycle;
    if (cycle > now()) seat_->wake_at(cycle);
  }

  // False if it must wait.
  bool take_next_stage(Cycle now) {
    if (now < compute_end_) return false;
    if (spec_.step[part_].call && !is_in_call_) {
      is_in_call_ = true;
      moved_data_.clear();
      run_.reset();
      run_ = std::make_unique<CollectiveRun>(
          *seat_, plans_.at({seat_->site_of(name_).nodes(), part_}), seat_->random().next());
    }
    if (is_in_call_ && !run_->done()) return false;
    if (std::exchange(is_in_call_, false)) {
      Results more;
      bytes_verified_ += run_->check(failures_.ok() ? failures_ : more);
    }
    if (++part_ == spec_.step.size()) {
      part_ = 0;
      steps_.add(0, now - std::exchange(step_start_, now));
    }
    if (!done()) begin_part(now);
    if (when_still_) stop(std::exchange(when_still_, nullptr));
    return true;
  }

  void stop(std::function<void()> when_still) override {
    if (is_in_call_) return void(when_still_ = std::move(when_still));
    still_since_ = now();
    when_still();
  }

  Bytes data_of(NodeId rank) const override {
    if (!moved_data_.empty()) return moved_data_[rank];
    return run_ ? run_->result_of(rank) : Bytes();
  }

  void resume(const std::vector<Bytes>& images) override {
    std::vector<std::vector<std::uint8_t>> arrived;
    for (NodeId rank = 0; rank < images.size(); ++rank) {
      const Bytes had = data_of(rank).first(std::min(data_of(rank).size(), images[rank].size()));
      const Bytes has = images[rank].first(had.size());
      if (!std::ranges::equal(had, has) && failures_.ok()) {
        failures_.fail(fmt::format("rank {} resumed on node {} without its data", rank,
                                   seat_->site_of(name_).nodes()[rank]));
      }
      arrived.emplace_back(has.begin(), has.end());
    }
    moved_data_ = std::move(arrived);
    const Cycle still = now() - std::exchange(still_since_, kNever);
    if (!has_begun_ || done()) return;
    downtime_ += still;
    compute_end_ += still;
    seat_->wake_at(compute_end_);
  }

  std::string name_;
  JobSpec spec_;
  Seat* seat_ = nullptr;
  // By place and part.
  std::map<std::pair<std::vector<NodeId>, std::size_t>, CollectivePlan> plans_;
  bool has_begun_ = false;
  std::size_t part_ = 0;
  Cycle step_start_ = 0;
  Cycle compute_end_ = 0;
  // The latest collective. Its results are the job's data, unless those have been moved since.
  std::unique_ptr<CollectiveRun> run_;
  bool is_in_call_ = false;
  std::vector<std::vector<std::uint8_t>> moved_data_;
  std::function<void()> when_still_;
  Cycle still_since_ = kNever;
  Cycle downtime_ = 0;
  LatencyRecord steps_;
  std::uint64_t bytes_verified_ = 0;
  // Only the first is kept.
  Results failures_;
};

}  // namespace

NamedWorkload job_workload(const std::string& name, JobSpec spec) {
  double compute = 0;
  for (const StepPart& part : spec.step) compute += static_cast<double>(part.compute);
  if (spec.step.empty()) throw InputError("a job's step must compute or communicate");
  if (compute * static_cast<double>(spec.steps) > kMaxTrafficCycles) {
    throw InputError(
        fmt::format("a job computes for at most {} cycles in all", with_commas(kMaxTrafficCycles)));
  }
  return {name,
          [name, spec = std::move(spec)] { return std::make_unique<RunningJob>(name, spec); }};
}

}  // namespace flitcube
