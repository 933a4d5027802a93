#include "tb/replay/fragmentation.h"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <cmath>

#include "sw/base/input_error.h"
#include "sw/base/named.h"
#include "sw/base/random.h"
#include "sw/base/text.h"

namespace flitcube {
namespace {

constexpr unsigned kLongestLifetime = 10;
constexpr std::size_t kBatches = 10;
// Student's t for 95%, with kBatches - 1 degrees of freedom.
constexpr double kStudentT = 2.262;
constexpr std::array kMeasures = {&Fragmentation::internal, &Fragmentation::external,
                                  &Fragmentation::total};

constexpr std::array<Named<JobSizes::Kind>, 2> kSizeKinds{
    {{"uniform", JobSizes::Kind::kUniform}, {"exponential", JobSizes::Kind::kExponential}}};

NodeId draw_size(const JobSizes& sizes, NodeId machine_nodes, Random& random) {
  if (sizes.kind == JobSizes::Kind::kUniform) {
    return 1 + random.below(static_cast<NodeId>(sizes.scale));
  }
  for (;;) {
    const double nodes = std::floor(random.exponential(sizes.scale)) + 1;
    if (nodes <= machine_nodes) return static_cast<NodeId>(nodes);
  }
}

// A distribution has a stream of its own, so its run is the same alone and among others.
std::vector<LoggedJob> full_queue(const FragmentationExperiment& experiment,
                                  const JobSizes& sizes) {
  Random random(experiment.seed,
                std::bit_cast<std::uint64_t>(sizes.scale) + static_cast<unsigned>(sizes.kind));
  std::vector<LoggedJob> jobs(experiment.jobs);
  for (LoggedJob& job : jobs) {
    job.nodes = draw_size(sizes, experiment.geometry.node_count(), random);
    job.run = static_cast<double>(1 + random.below(kLongestLifetime));
  }
  return jobs;
}

template <typename T>
std::span<const T> batch_of(const std::vector<T>& all, std::size_t batch) {
  return {all.begin() + all.size() * batch / kBatches,
          all.begin() + all.size() * (batch + 1) / kBatches};
}

FragmentationEstimate estimate(const std::vector<LoggedJob>& jobs, const Replay& replayed,
                               NodeId nodes) {
  FragmentationEstimate result{
      fragmentation_of(jobs, replayed.jobs, replayed.idle_at_refusals, nodes)};
  Fragmentation squares;
  for (std::size_t batch = 0; batch < kBatches; ++batch) {
    const Fragmentation sample =
        fragmentation_of(batch_of(jobs, batch), batch_of(replayed.jobs, batch),
                         batch_of(replayed.idle_at_refusals, batch), nodes);
    for (const auto measure : kMeasures) {
      squares.*measure += std::pow(sample.*measure - result.mean.*measure, 2);
    }
  }
  for (const auto measure : kMeasures) {
    result.ci95.*measure = kStudentT * std::sqrt(squares.*measure / (kBatches - 1) / kBatches);
  }
  return result;
}

// The runs are independent, so their errors add in squares.
FragmentationEstimate mean_of(const std::vector<FragmentationEstimate>& runs) {
  const auto count = static_cast<double>(runs.size());
  FragmentationEstimate overall;
  for (const FragmentationEstimate& run : runs) {
    for (const auto measure : kMeasures) {
      overall.mean.*measure += run.mean.*measure / count;
      overall.ci95.*measure = std::hypot(overall.ci95.*measure, run.ci95.*measure / count);
    }
  }
  return overall;
}

}  // namespace

JobSizes parse_job_sizes(std::string_view text, std::string_view what, NodeId machine_nodes) {
  const std::vector<std::string_view> parts = split(text, ":");
  if (parts.size() != 2) {
    throw InputError(
        fmt::format("{} is {}; it must be uniform:MAX or exponential:MEAN", what, excerpt(text)));
  }
  const auto kind = row_named(kSizeKinds, parts[0], fmt::format("the kind of {}", what)).value;
  if (kind == JobSizes::Kind::kExponential) {
    return {kind, parse_real(parts[1], fmt::format("MEAN of {}", what), 1, machine_nodes)};
  }
  return {kind, static_cast<double>(
                    parse_integer(parts[1], fmt::format("MAX of {}", what), 1, machine_nodes))};
}

std::string to_string(const JobSizes& sizes) {
  return fmt::format("{}:{}", name_in(kSizeKinds, sizes.kind), sizes.scale);
}

std::vector<JobSizes> standard_job_sizes(NodeId machine_nodes) {
  std::vector<JobSizes> all;
  for (const NodeId part : {8, 4, 2, 1}) {
    const NodeId max = machine_nodes / part;
    if (max > 0) all.push_back({JobSizes::Kind::kUniform, static_cast<double>(max)});
  }
  for (const NodeId part : {16, 8, 4, 2}) {
    const NodeId mean = machine_nodes / part;
    if (mean > 0) all.push_back({JobSizes::Kind::kExponential, static_cast<double>(mean)});
  }
  return all;
}

FragmentationResult measure_fragmentation(const FragmentationExperiment& experiment,
                                          Compactor* compactor, const Context& context) {
  FragmentationResult result;
  for (const JobSizes& sizes : experiment.sizes) {
    const std::vector<LoggedJob> jobs = full_queue(experiment, sizes);
    const Replay replayed =
        replay(jobs, experiment.geometry, experiment.allocator, compactor, context);
    result.compactions += replayed.compactions.size();
    if (replayed.jobs.size() < jobs.size()) break;
    if (replayed.idle_at_refusals.size() < kBatches) {
      throw TooFewJobs(fmt::format("{} jobs of sizes {} seldom or never fill the machine",
                                   with_commas(jobs.size()), to_string(sizes)));
    }
    result.runs.push_back(estimate(jobs, replayed, experiment.geometry.node_count()));
  }
  result.overall = mean_of(result.runs);
  return result;
}

}  // namespace flitcube
