#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "sw/base/context.h"
#include "sw/base/input_error.h"
#include "tb/replay/summary.h"

// The experiment of Bellaachia and Youssef, section 6.
namespace flitcube {

struct JobSizes {
  enum class Kind : std::uint8_t { kUniform, kExponential };

  Kind kind = Kind::kUniform;
  // The largest size, or the mean.
  double scale = 1;
};

// Reads `uniform:MAX` or `exponential:MEAN`. Throws InputError, with `what` naming the value, also
// for a scale past the machine.
JobSizes parse_job_sizes(std::string_view text, std::string_view what, NodeId machine_nodes);
std::string to_string(const JobSizes& sizes);

// Uniform up to 1/8, 1/4, 1/2 and all of the machine, and exponential with half those as means.
std::vector<JobSizes> standard_job_sizes(NodeId machine_nodes);

struct FragmentationExperiment {
  Geometry geometry;
  std::string allocator;
  // One run for each.
  std::vector<JobSizes> sizes;
  std::size_t jobs = 20'000;
  std::uint64_t seed = 1;
};

struct FragmentationEstimate {
  Fragmentation mean;
  // Half-widths, by batch means.
  Fragmentation ci95;
};

struct FragmentationResult {
  // Fewer than the sizes, if a compaction failed a check.
  std::vector<FragmentationEstimate> runs;
  // The mean of the runs.
  FragmentationEstimate overall;
  std::uint64_t compactions = 0;
};

struct TooFewJobs : InputError {
  using InputError::InputError;
};

// Replays queues that are never empty. Throws TooFewJobs if they cannot keep the machine full.
FragmentationResult measure_fragmentation(const FragmentationExperiment& experiment,
                                          Compactor* compactor,
                                          const Context& context = kNoContext);

}  // namespace flitcube
