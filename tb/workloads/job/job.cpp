#include "tb/workloads/job/job.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <memory>
#include <utility>

#include "sw/base/input_error.h"
#include "sw/base/text.h"
#include "tb/experiment/seat.h"
#include "tb/workloads/collective/choice.h"
#include "tb/workloads/collective/collective.h"
#include "tb/workloads/collective/collective_run.h"
#include "tb/workloads/program/program.h"
#include "tb/workloads/program/schedule_run.h"
#include "tb/workloads/program/scheduled_collective.h"

namespace flitcube {
namespace {

class RunningJob final : public Workload, private Occupant {
 public:
  RunningJob(std::string name, JobSpec spec) : name_(std::move(name)), spec_(std::move(spec)) {
    for (const StepPart& part : spec_.step) {
      if (part.call) calls_.push_back(*part.call);
    }
  }

  void declare(Needs& needs) const override {
    needs = {.routing = spec_.routing,
             .takes_routing = std::ranges::any_of(spec_.step, &StepPart::communicates),
             .job = name_};
    needs.pairs = [this](const Experiment& experiment, const std::vector<NodeId>& nodes,
                         const Needs::PairVisitor& visit) {
      choose(experiment, *experiment.options.context);
      visit_far_peers({*experiment.network, experiment.config, nodes}, calls_, visit);
      for (const StepPart& part : spec_.step) {
        if (const RankProgram* program = part.any_program()) program->visit_pairs(nodes, visit);
      }
    };
  }

  void start(Scope& scope) override {
    seat_ = &Seat::of(scope);
    const Experiment& experiment = seat_->stage.experiment;
    const auto places = seat_->stage.routes.value().places_of(seat_->needs);
    choose(experiment, *scope.fabric().options().context);
    const bool may_plan_paths =
        spec_.routing.empty() && is_list(*experiment.network, first_place(experiment));
    // What cannot run in one of its places is refused before anything runs.
    for (const std::vector<NodeId>& nodes : places) {
      auto call = calls_.begin();
      for (std::size_t part = 0; part < spec_.step.size(); ++part) {
        if (spec_.step[part].call)
          plans_.try_emplace({nodes, part}, *seat_, nodes, *call++, may_plan_paths);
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
    std::vector<std::string> algorithms;
    auto call = calls_.begin();
    for (const StepPart& part : spec_.step) {
      if (part.call) algorithms.push_back(name_in(kAlgorithms, call++->algorithm.value()));
      if (part.schedule) algorithms.emplace_back(kScheduledAlgorithm);
    }
    if (!algorithms.empty()) results.set(kAlgorithm, fmt::to_string(fmt::join(algorithms, ", ")));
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

  const Place& first_place(const Experiment& experiment) const {
    return std::ranges::find(experiment.jobs, name_, &Tenant::name)->place;
  }

  // It keeps those algorithms wherever it is moved, so that no other workload has a say in them.
  void choose(const Experiment& experiment, const Context& context) const {
    choose_algorithms(experiment, first_place(experiment), spec_.routing, calls_, context);
  }

  void begin_part(Cycle now) { compute_until(now + spec_.step[part_].compute); }

  void compute_until(Cycle cycle) {
    compute_end_ = cycle;
    if (cycle > now()) seat_->wake_at(cycle);
  }

  std::unique_ptr<JobPart> begin_messages(const std::vector<NodeId>& nodes) {
    const StepPart& part = spec_.step[part_];
    if (part.program) {
      return std::make_unique<MessageRun>(*seat_, *part.program, nodes, SendSpec{.listed_rows = 0});
    }
    const std::uint64_t seed = seat_->random().next();
    if (part.schedule) return std::make_unique<ScheduleRun>(*seat_, *part.schedule, nodes, seed);
    return std::make_unique<CollectiveRun>(*seat_, plans_.at({nodes, part_}), seed);
  }

  // False if it must wait.
  bool take_next_stage(Cycle now) {
    if (now < compute_end_) return false;
    if (spec_.step[part_].communicates() && !is_in_call_) {
      is_in_call_ = true;
      moved_data_.clear();
      run_.reset();
      run_ = begin_messages(seat_->site_of(name_).nodes());
    }
    if (is_in_call_) run_->on_wake();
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
  // Of the parts that have one. They get algorithms when those are first needed.
  mutable std::vector<CollectiveCall> calls_;
  Seat* seat_ = nullptr;
  // By place and part.
  std::map<std::pair<std::vector<NodeId>, std::size_t>, CollectivePlan> plans_;
  bool has_begun_ = false;
  std::size_t part_ = 0;
  Cycle step_start_ = 0;
  Cycle compute_end_ = 0;
  // The latest part with messages. Its results are the job's data, unless those have been moved
  // since.
  std::unique_ptr<JobPart> run_;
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
  const auto held_bytes = [name, step = spec.step](const Experiment& experiment) {
    const std::size_t ranks = experiment.place_of(name).nodes.size();
    double most = 0;
    for (const StepPart& part : step) {
      if (part.call) most = std::max(most, rough_bytes(*part.call, ranks));
      if (part.schedule) most = std::max(most, part.schedule->held_bytes());
    }
    return most;
  };
  const bool communicates = std::ranges::any_of(spec.step, &StepPart::communicates);
  const auto expected = [communicates](const Experiment& whole, const NamedWorkload& self) {
    return streams_from(communicates ? whole.place_of(self.name).nodes.size() : 0, whole);
  };
  return {
      .name = name,
      .make = [name, spec = std::move(spec)] { return std::make_unique<RunningJob>(name, spec); },
      .held_bytes = held_bytes,
      .expected = expected};
}

}  // namespace flitcube
