#pragma once

#include <cstdint>
#include <vector>

#include "app/io/line_reader.h"
#include "tb/replay/replay.h"

namespace flitcube {

inline constexpr std::size_t kMaxLoggedJobs = 50'000'000;

// Each job counts once, under the first cause that holds.
struct SkippedJobs {
  std::uint64_t unknown_size = 0;
  std::uint64_t unknown_run_time = 0;
  std::uint64_t unknown_submit_time = 0;
  std::uint64_t too_large = 0;

  std::uint64_t total() const {
    return unknown_size + unknown_run_time + unknown_submit_time + too_large;
  }
};

struct SwfLog {
  // By submit time; ties keep the order of the file.
  std::vector<LoggedJob> jobs;
  SkippedJobs skipped;
};

// Reads the Standard Workload Format for a machine of `machine_nodes`. Throws InputError for a
// malformed line, or a file without a job.
SwfLog read_swf(LineReader lines, NodeId machine_nodes);

}  // namespace flitcube
