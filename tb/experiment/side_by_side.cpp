#include "tb/experiment/side_by_side.h"

#include <algorithm>
#include <system_error>
#include <utility>

#include "sw/base/invariant.h"
#include "tb/measure/meter.h"

namespace flitcube {
namespace {

// For all runs but the first, which takes what it takes.
constexpr double kSpareBytes = 2.0 * (1 << 30);
// Generous, for what the fabric keeps beside the data.
constexpr double kBytesOfSlot = 16;
constexpr double kBytesOfBuffer = 256;
constexpr double kBytesOfPacket = 256;

double bytes_of_run(const Experiment& experiment) {
  const RouterConfig& router = experiment.config.router;
  const double buffers = 2.0 * experiment.network->node_count() *
                         (experiment.network->port_count() + 1) * router.vcs * router.vnets;
  double bytes =
      buffers * (kBytesOfBuffer + router.buffer_flits * (router.flit_bytes + kBytesOfSlot));
  for (const NamedWorkload& workload : experiment.workloads) {
    if (workload.held_bytes) bytes += workload.held_bytes(experiment);
  }
  const bool has_backlog =
      std::ranges::any_of(experiment.workloads,
                          [](const NamedWorkload& workload) { return workload.load.has_value(); });
  return bytes + (has_backlog ? Meter::kBacklogPackets * kBytesOfPacket : 0);
}

}  // namespace

unsigned runs_at_a_time(const Experiment& experiment) {
  if (experiment.threads <= 1 || experiment.config.engine != Engine::kFast) return 1;
  return static_cast<unsigned>(
      std::min<double>(experiment.threads, 1 + kSpareBytes / bytes_of_run(experiment)));
}

SideBySide::SideBySide(const Experiment& like, const Context& context)
    : context_(context), at_a_time_(runs_at_a_time(like)) {}

SideBySide::~SideBySide() {
  for (auto& [id, run] : runs_) run.is_dropped = true;
}

SideBySide::Id SideBySide::add(Task task) {
  const Id id{added_++};
  runs_.try_emplace(id, context_).first->second.task = std::move(task);
  return queue_.emplace_back(id);
}

void SideBySide::put_last(Id id) {
  if (std::erase(queue_, id) != 0) queue_.push_back(id);
}

Results SideBySide::take(Id id) {
  while (!has_ended(id)) wait();
  const auto node = runs_.extract(id);
  if (node.mapped().error) std::rethrow_exception(node.mapped().error);
  return std::move(node.mapped().results);
}

void SideBySide::drop(Id id) {
  runs_.at(id).is_dropped = true;
  if (std::erase(queue_, id) != 0 || has_ended(id)) runs_.erase(id);
}

void SideBySide::wait() {
  for (; !queue_.empty() && under_way_ < at_a_time_; queue_.pop_front(), ++under_way_) {
    start(queue_.front());
  }
  invariant(under_way_ > 0, "there is a run to wait for");
  std::unique_lock lock(mutex_);
  // Some contexts hear of a cancel only on their owner's thread.
  while (!on_end_.wait_for(lock, kAskingInterval, [this] { return !just_ended_.empty(); })) {
    lock.unlock();
    context_.stop_if_cancelled();
    lock.lock();
  }
  const std::vector<Id> ended = std::exchange(just_ended_, {});
  lock.unlock();
  for (const Id id : ended) {
    --under_way_;
    Run& run = runs_.at(id);
    run.thread = {};
    run.has_ended = true;
    if (run.is_dropped) runs_.erase(id);
  }
}

const Results* SideBySide::results_of(Id id) const {
  const Run& run = runs_.at(id);
  return run.has_ended && !run.error ? &run.results : nullptr;
}

void SideBySide::start(Id id) {
  Run& run = runs_.at(id);
  if (at_a_time_ == 1) return perform(id, run);
  try {
    run.thread = std::jthread(&SideBySide::perform, this, id, std::ref(run));
  } catch (const std::system_error&) {
    // At a limit on threads, the study goes on without more.
    at_a_time_ = 1;
    perform(id, run);
  }
}

void SideBySide::perform(Id id, Run& run) {
  try {
    run.results = run.task(run);
  } catch (...) {
    run.error = std::current_exception();
  }
  const std::lock_guard lock(mutex_);
  just_ended_.push_back(id);
  on_end_.notify_one();
}

}  // namespace flitcube
