#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "sw/base/context.h"
#include "sw/topology/partition.h"

// Times are in seconds.
namespace flitcube {

class Compactor;

struct LoggedJob {
  std::uint64_t id = 0;
  double submit = 0;
  double run = 0;
  NodeId nodes = 0;

  friend bool operator==(const LoggedJob&, const LoggedJob&) = default;
};

struct ReplayedJob {
  double start = 0;
  // Later than the logged run time has it, if the job stood still.
  double end = 0;
  // Where it started.
  Partition partition;
  unsigned moves = 0;
};

struct ReplayedMove {
  // An index into the jobs.
  std::size_t job = 0;
  Partition to;
};

struct ReplayedCompaction {
  double time = 0;
  double seconds = 0;
  std::vector<ReplayedMove> moves;
  // The job that it made room for, as an index into the jobs.
  std::size_t admitted = 0;
};

struct Replay {
  // One for each job given, unless a compaction failed a check: the replay ends there.
  std::vector<ReplayedJob> jobs;
  std::vector<ReplayedCompaction> compactions;
  // The idle nodes, each time that the first job of the queue found no place.
  std::vector<NodeId> idle_at_refusals;
};

// Runs `jobs` in their order, first come, first served, on an empty machine. Each must fit it. A
// job that waits only because space is scattered has room made for it, if there is a `compactor`.
//
// At equal times, jobs end before others start. The moved jobs stand still for the whole
// compaction, the waiting job starts at its end, and the others run on; their messages are not
// simulated. If the planner finds no room, as on a BH it may not, the job waits and no time is
// charged.
Replay replay(std::span<const LoggedJob> jobs, const Geometry& geometry,
              const std::string& allocator, Compactor* compactor,
              const Context& context = kNoContext);

// Divides the submit times.
void speed_up(std::span<LoggedJob> jobs, double speedup);

// One job's stay in one place. A job that moves holds its new place from the compaction's start.
struct Holding {
  std::size_t job = 0;
  Partition partition;
  double start = 0;
  double end = 0;
};

std::vector<Holding> holdings_of(const Replay& replay);

}  // namespace flitcube
