#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <deque>
#include <exception>
#include <functional>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

#include "tb/experiment/experiment.h"

namespace flitcube {

// How many runs like this one may be made at a time: its `threads`, or fewer if they would take
// much memory. Every engine but `fast` needs SystemC, and so gets 1.
unsigned runs_at_a_time(const Experiment& experiment);

// The runs of a study, several at a time. They start in the order in which they were added, while
// the owner waits. One at a time, they run on the owner's thread.
class SideBySide {
 public:
  // It should give up once its context is cancelled.
  using Task = std::function<Results(const Context&)>;
  enum class Id : std::size_t {};

  // For runs that are `like` that one. `context` must outlive this.
  SideBySide(const Experiment& like, const Context& context);
  // Cancels those that are under way, and waits until they have stopped.
  ~SideBySide();

  Id add(Task task);
  // If the run has not started, it now starts after all others.
  void put_last(Id id);
  // Each of these two ends the use of `id`. A run is waited for, and what it threw is thrown again.
  Results take(Id id);
  void drop(Id id);

  // Until one more run has ended. There must be one that has not.
  void wait();
  bool has_ended(Id id) const { return runs_.at(id).has_ended; }
  // Null unless it has ended, and did not throw.
  const Results* results_of(Id id) const;

 private:
  struct Run final : Context {
    explicit Run(const Context& its_caller) : caller(its_caller) {}

    void on_begin(const WorkPhase& phase) const override { caller.on_begin(phase); }
    void on_end(const WorkPhase& phase) const override { caller.on_end(phase); }
    void on_input(const std::filesystem::path& path) const override { caller.on_input(path); }
    bool is_cancelled() const override { return is_dropped || caller.is_cancelled(); }

    Task task;
    const Context& caller;
    std::atomic<bool> is_dropped = false;
    // Only then may the owner read the next two.
    bool has_ended = false;
    Results results;
    std::exception_ptr error;
    std::jthread thread;
  };

  void start(Id id);
  void perform(Id id, Run& run);

  const Context& context_;
  unsigned at_a_time_;
  unsigned under_way_ = 0;
  std::size_t added_ = 0;
  std::deque<Id> queue_;
  // Threads report here.
  std::mutex mutex_;
  std::condition_variable on_end_;
  std::vector<Id> just_ended_;
  std::map<Id, Run> runs_;
};

}  // namespace flitcube
