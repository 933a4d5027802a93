#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "app/io/line_reader.h"
#include "tb/replay/replay.h"

namespace flitcube {

inline constexpr std::size_t kMaxLoggedJobs = 50'000'000;

// Each row counts once, under the first cause that holds.
struct SkippedJobs {
  // Parts of a preempted job, which runs as a whole.
  std::uint64_t partial = 0;
  // Before they were given any processor.
  std::uint64_t cancelled = 0;
  std::uint64_t unknown_size = 0;
  std::uint64_t unknown_run_time = 0;
  std::uint64_t unknown_submit_time = 0;
  std::uint64_t too_large = 0;

  std::uint64_t total() const {
    return partial + cancelled + unknown_size + unknown_run_time + unknown_submit_time + too_large;
  }
};

struct SwfLog {
  // By submit time; ties keep the order of the file.
  std::vector<LoggedJob> jobs;
  SkippedJobs skipped;
  // What the sizes in the file were divided by.
  std::uint64_t procs_per_node = 1;
};

// Reads the Standard Workload Format for a machine of `machine_nodes`. Without `procs_per_node`,
// the log's header decides. Throws InputError for a malformed line, or a file without a job.
SwfLog read_swf(LineReader lines, NodeId machine_nodes,
                std::optional<std::uint64_t> procs_per_node = {});

}  // namespace flitcube
