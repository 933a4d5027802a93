#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "models/fabric/fabric.h"
#include "sw/compaction/targets.h"
#include "tb/checkers/verdict.h"
#include "tb/compaction/neighbours.h"

namespace flitcube {

enum class Scheduling : std::uint8_t { kSerial, kConcurrent };

struct CompactionOptions {
  // `kConcurrent` moves the jobs one after another where that is faster, and for the strategies
  // `ecube` and `stepwise`.
  Scheduling scheduling = Scheduling::kConcurrent;
  Strategy strategy = Strategy::kMultipath;
  Transport transport;
  // One for each job, or none. With any, the fabric must be new.
  std::vector<JobLoad> loads;
};

// From the cycle in which a job's first byte leaves until its last is in place.
struct JobSpan {
  // An index into the layout.
  std::size_t job = 0;
  Cycle start = 0;
  Cycle end = 0;
};

// Cycles count from the first command, and leave out suspending, planning and resuming.
struct Compaction {
  Targets targets;
  // The one that ran.
  Scheduling scheduling = Scheduling::kSerial;
  Cycle cycles = 0;
  // No schedule reaches these targets sooner.
  Cycle bound_cycles = 0;
  // One for each job that moved, by start.
  std::vector<JobSpan> moves;
  std::uint64_t bytes_verified = 0;
  // Out of spare buffers.
  std::uint64_t bytes_copied = 0;
  Verdict verdict;
  std::uint64_t bytes_resent = 0;
  std::uint64_t detours = 0;
  // If the jobs have loads.
  std::optional<NeighbourCosts> neighbours;
};

// Plans the moves to `targets` and simulates them. An idle fabric can be used again.
Compaction move_jobs(Fabric& fabric, const Layout& layout, const Targets& targets,
                     const CompactionOptions& options);

// Chooses the targets too: packed_targets() for `kSerial`, frugal_targets() for `kConcurrent`.
Compaction compact(Fabric& fabric, const Layout& layout, const CompactionOptions& options);

// A concurrent compaction books channels by the timing contract. Where sends may take longer than
// that says, it does not promise that nothing blocks.
bool keeps_timetables(const Fabric& fabric);

}  // namespace flitcube
