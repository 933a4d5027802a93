#include "tb/replay/replay.h"

#include <algorithm>
#include <functional>
#include <tuple>

#include "sw/allocators/make_allocator.h"
#include "tb/replay/compactor.h"

namespace flitcube {
namespace {

// The running jobs, and a clock that moves on until the next job has a place.
class ReplayMachine {
 public:
  ReplayMachine(const Geometry& geometry, const std::string& allocator, Compactor* compactor)
      : geometry_(geometry),
        allocator_(make_allocator(allocator, geometry)),
        compactor_(compactor) {}

  // False if a compaction failed a check.
  bool start(const LoggedJob& job) {
    for (now_ = std::max(now_, job.submit);; now_ = running_.front().end) {
      release_finished();
      if (const std::optional<Partition> place = allocator_->allocate(job.nodes)) {
        run(job, *place);
        return true;
      }
      if (const std::optional<Room> room = room_for(job.nodes)) {
        if (!compact(*room)) return false;
        run(job, room->freed);
        tell_allocator();
        return true;
      }
      replay_.idle_at_refusals.push_back(allocator_->idle_nodes());
    }
  }

  Replay finish() { return std::move(replay_); }

 private:
  struct Running {
    double end = 0;
    std::size_t job = 0;
    Partition partition;

    bool operator>(const Running& other) const {
      return std::tie(end, job) > std::tie(other.end, other.job);
    }
  };

  void run(const LoggedJob& job, const Partition& place) {
    running_.push_back({now_ + job.run, replay_.jobs.size(), place});
    std::push_heap(running_.begin(), running_.end(), std::greater());
    replay_.jobs.push_back({now_, now_ + job.run, place});
  }

  void release_finished() {
    while (!running_.empty() && running_.front().end <= now_) {
      allocator_->release(running_.front().partition);
      std::pop_heap(running_.begin(), running_.end(), std::greater());
      running_.pop_back();
    }
  }

  std::optional<Room> room_for(NodeId nodes) {
    if (compactor_ == nullptr) return std::nullopt;
    const std::span<const Shape> shapes = allocator_->shapes_for(nodes);
    if (shapes.front().size() > allocator_->idle_nodes()) return std::nullopt;
    // The planner sees the jobs oldest first: neither when they will end nor the heap's own order.
    planned_ = running_;
    std::ranges::sort(planned_, {}, &Running::job);
    return make_room(geometry_, planned_layout(), {shapes.begin(), shapes.end()});
  }

  Layout planned_layout() const {
    Layout layout;
    layout.reserve(planned_.size());
    for (const Running& job : planned_) {
      layout.push_back({std::to_string(job.job), job.partition, compactor_->bytes()});
    }
    return layout;
  }

  bool compact(const Room& room) {
    const std::optional<double> seconds = compactor_->move(planned_layout(), room.targets);
    if (!seconds) return false;
    ReplayedCompaction compaction{now_, *seconds, {}, replay_.jobs.size()};
    running_.swap(planned_);
    for (std::size_t index = 0; index < running_.size(); ++index) {
      Running& job = running_[index];
      if (job.partition == room.targets[index]) continue;
      job.partition = room.targets[index];
      job.end += *seconds;
      replay_.jobs[job.job].end = job.end;
      ++replay_.jobs[job.job].moves;
      compaction.moves.push_back({job.job, job.partition});
    }
    std::make_heap(running_.begin(), running_.end(), std::greater());
    replay_.compactions.push_back(std::move(compaction));
    now_ += *seconds;
    return true;
  }

  void tell_allocator() {
    std::vector<Partition> held(running_.size());
    std::ranges::transform(running_, held.begin(), &Running::partition);
    allocator_->adopt(held);
  }

  Geometry geometry_;
  std::unique_ptr<Allocator> allocator_;
  Compactor* compactor_;
  double now_ = 0;
  // A heap, with the first to end on top.
  std::vector<Running> running_;
  // The running jobs, in the order of the last Room's targets.
  std::vector<Running> planned_;
  Replay replay_;
};

}  // namespace

Replay replay(std::span<const LoggedJob> jobs, const Geometry& geometry,
              const std::string& allocator, Compactor* compactor, const Context& context) {
  WorkPhase phase(context, "jobs");
  ReplayMachine machine(geometry, allocator, compactor);
  for (std::size_t index = 0; index < jobs.size() && machine.start(jobs[index]); ++index) {
    phase.advance(index, jobs.size());
  }
  return machine.finish();
}

void speed_up(std::span<LoggedJob> jobs, double speedup) {
  for (LoggedJob& job : jobs) job.submit /= speedup;
}

std::vector<Holding> holdings_of(const Replay& replay) {
  std::vector<Holding> holdings;
  std::vector<std::size_t> latest;
  for (const ReplayedJob& job : replay.jobs) {
    latest.push_back(holdings.size());
    holdings.push_back({holdings.size(), job.partition, job.start, job.end});
  }
  for (const ReplayedCompaction& compaction : replay.compactions) {
    for (const ReplayedMove& move : compaction.moves) {
      holdings[latest[move.job]].end = compaction.time;
      latest[move.job] = holdings.size();
      holdings.push_back({move.job, move.to, compaction.time, replay.jobs[move.job].end});
    }
  }
  return holdings;
}

}  // namespace flitcube
