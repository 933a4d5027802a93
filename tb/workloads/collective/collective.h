#pragma once

#include <string>

#include "tb/experiment/experiment.h"
#include "tb/results/run_figures.h"
#include "tb/workloads/collective/collective_job.h"

namespace flitcube {
namespace figures {

inline constexpr Text kOperation{"op", units::kNone, "the collective operation"};
inline constexpr Text kAlgorithm{
    "algorithm", units::kNone,
    "the algorithm that each collective ran by; `msccl` for a schedule from a file", kNeither,
    "algorithm"};
inline constexpr Whole kRanks{"nodes", units::kNodes, "the ranks that took part"};
inline constexpr Whole kOperandBytes{
    "bytes", units::kBytes,
    "the size of the whole vector, or of one block; of a schedule, the whole buffer"};
inline constexpr Whole kMessages{
    "messages", units::kNone,
    "the messages that all ranks sent; a multicast counts once for each of its routes", kNeither,
    "messages"};

}  // namespace figures

// Errs high, whatever the algorithm: the memory for the data and the messages of all ranks.
double rough_bytes(const CollectiveCall& call, std::size_t ranks);

// One collective operation on `place`, whose every byte is checked. An empty `routing` leaves the
// policy to the experiment.
NamedWorkload collective_workload(std::string name, const Place& place, const CollectiveCall& call,
                                  const std::string& routing = "");

}  // namespace flitcube
