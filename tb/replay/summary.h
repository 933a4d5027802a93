#pragma once

#include <cstdint>
#include <span>

#include "tb/replay/replay.h"

namespace flitcube {

// Bellaachia and Youssef, section 5.
struct Fragmentation {
  // The share of granted nodes that no job asked for.
  double internal = 0;
  // The mean idle share of the machine at a refusal; 0 if there was none.
  double external = 0;
  double total = 0;
};

// `granted[i]` is what became of `requested[i]`.
Fragmentation fragmentation_of(std::span<const LoggedJob> requested,
                               std::span<const ReplayedJob> granted,
                               std::span<const NodeId> idle_at_refusals, NodeId machine_nodes);

struct MeanAndMax {
  double mean = 0;
  double max = 0;
};

// Times are in seconds.
struct ReplaySummary {
  MeanAndMax wait;
  std::uint64_t jobs_waited = 0;
  // Time from submit to end over run time, with a run counted as at least 10 s; never below 1.
  MeanAndMax slowdown;
  // From the first submit to the last end.
  double makespan = 0;
  // Requested nodes times run time, over the machine's nodes times the makespan.
  double utilization = 0;
  Fragmentation fragmentation;
  double compaction_seconds = 0;
  std::uint64_t jobs_moved = 0;
  std::uint64_t nodes_moved = 0;
  // Summed over the moved jobs.
  double standstill_seconds = 0;
};

ReplaySummary summarize(std::span<const LoggedJob> jobs, const Replay& replay,
                        NodeId machine_nodes);

}  // namespace flitcube
