#include "tb/replay/summary.h"

#include <algorithm>
#include <numeric>

namespace flitcube {
namespace {

// The usual bound, which keeps the shortest jobs from ruling the mean.
constexpr double kSlowdownBoundSeconds = 10;

double share_or_zero(double part, double whole) { return whole == 0 ? 0 : part / whole; }

template <typename Value>
MeanAndMax mean_and_max(std::size_t count, Value value_of) {
  double sum = 0;
  double max = 0;
  for (std::size_t index = 0; index < count; ++index) {
    sum += value_of(index);
    max = std::max(max, value_of(index));
  }
  return {share_or_zero(sum, static_cast<double>(count)), max};
}

void add_compactions(const Replay& replay, ReplaySummary& summary) {
  for (const ReplayedCompaction& compaction : replay.compactions) {
    summary.compaction_seconds += compaction.seconds;
    for (const ReplayedMove& move : compaction.moves) {
      ++summary.jobs_moved;
      summary.nodes_moved += move.to.size();
      summary.standstill_seconds += compaction.seconds;
    }
  }
}

}  // namespace

Fragmentation fragmentation_of(std::span<const LoggedJob> requested,
                               std::span<const ReplayedJob> granted,
                               std::span<const NodeId> idle_at_refusals, NodeId machine_nodes) {
  double granted_nodes = 0;
  double unwanted_nodes = 0;
  for (std::size_t index = 0; index < granted.size(); ++index) {
    granted_nodes += granted[index].partition.size();
    unwanted_nodes += granted[index].partition.size() - requested[index].nodes;
  }
  const double internal = share_or_zero(unwanted_nodes, granted_nodes);
  const double external =
      share_or_zero(std::accumulate(idle_at_refusals.begin(), idle_at_refusals.end(), 0.0),
                    static_cast<double>(idle_at_refusals.size() * machine_nodes));
  return {internal, external, (1 - external) * internal + external};
}

ReplaySummary summarize(std::span<const LoggedJob> jobs, const Replay& replay,
                        NodeId machine_nodes) {
  const std::vector<ReplayedJob>& ran = replay.jobs;
  const auto wait = [&](std::size_t job) { return ran[job].start - jobs[job].submit; };
  const auto slowdown = [&](std::size_t job) {
    const double response = ran[job].end - jobs[job].submit;
    return std::max(1.0, response / std::max(jobs[job].run, kSlowdownBoundSeconds));
  };

  ReplaySummary summary;
  summary.wait = mean_and_max(ran.size(), wait);
  summary.slowdown = mean_and_max(ran.size(), slowdown);
  double work = 0;
  for (std::size_t job = 0; job < ran.size(); ++job) {
    if (wait(job) > 0) ++summary.jobs_waited;
    summary.makespan = std::max(summary.makespan, ran[job].end - jobs.front().submit);
    work += jobs[job].run * jobs[job].nodes;
  }
  summary.utilization = share_or_zero(work, summary.makespan * machine_nodes);
  summary.fragmentation = fragmentation_of(jobs, ran, replay.idle_at_refusals, machine_nodes);
  add_compactions(replay, summary);
  return summary;
}

}  // namespace flitcube
