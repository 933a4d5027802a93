#include "app/formats/jobs_csv.h"

#include <fmt/format.h>

#include <bit>
#include <iterator>

namespace flitcube {
namespace {

// The nodes as runs, such as `0-3 8-11`.
std::string node_ranges(const Geometry& geometry, const Partition& partition) {
  const NodeId length = NodeId{1} << std::countr_one(partition.block.stars());
  std::vector<std::pair<NodeId, NodeId>> runs;
  for (unsigned level = 0; level < partition.levels; ++level) {
    for (NodeId rank = 0; rank < partition.block.size(); rank += length) {
      const NodeId first =
          (partition.base_level + level) << geometry.address_bits() | partition.block.node(rank);
      if (runs.empty() || runs.back().second + 1 != first) runs.emplace_back(first, first);
      runs.back().second = first + length - 1;
    }
  }
  std::string text;
  for (const auto& [first, last] : runs) {
    text += fmt::format("{}{}", text.empty() ? "" : " ", first);
    if (last != first) text += fmt::format("-{}", last);
  }
  return text;
}

}  // namespace

std::string jobs_csv(std::span<const LoggedJob> jobs, const Replay& replay,
                     const Geometry& geometry) {
  std::string csv =
      "job_id,workload_name,submission_time,requested_number_of_resources,requested_time,success,"
      "starting_time,execution_time,finish_time,waiting_time,turnaround_time,stretch,"
      "allocated_resources,moves\n";
  for (std::size_t index = 0; index < replay.jobs.size(); ++index) {
    const LoggedJob& job = jobs[index];
    const ReplayedJob& ran = replay.jobs[index];
    const double turnaround = ran.end - job.submit;
    const std::string stretch = job.run == 0 ? "" : fmt::format("{:.6g}", turnaround / job.run);
    fmt::format_to(std::back_inserter(csv), "{},log,{},{},{},1,{},{},{},{},{},{},{},{}\n", job.id,
                   job.submit, job.nodes, job.run, ran.start, ran.end - ran.start, ran.end,
                   ran.start - job.submit, turnaround, stretch,
                   node_ranges(geometry, ran.partition), ran.moves);
  }
  return csv;
}

}  // namespace flitcube
