#include "tb/workloads/collective/collective_job.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "models/config/timing.h"
#include "sw/base/input_error.h"
#include "sw/base/text.h"
#include "sw/topology/port_between.h"

namespace flitcube {
namespace {

constexpr double kMostChunks = 32768;

}  // namespace

CollectiveJob::CollectiveJob(const Topology& topology, const Config& config,
                             std::vector<NodeId> nodes)
    : topology_(topology),
      config_(config),
      nodes_(std::move(nodes)),
      members_(nodes_.begin(), nodes_.end()),
      is_cube_(config.router.ports == Ports::kAll && std::has_single_bit(nodes_.size())) {
  if (nodes_.size() > kMaxRanks) {
    throw InputError(fmt::format("a collective has at most {} nodes, and this one has {}",
                                 with_commas(kMaxRanks), with_commas(nodes_.size())));
  }
  for (Rank rank = 0; rank < nodes_.size(); ++rank) {
    for (Rank bit = 1; is_cube_ && bit < nodes_.size(); bit <<= 1) {
      is_cube_ = port_between(topology, nodes_[rank], nodes_[rank ^ bit]).has_value();
    }
  }
}

PacketFormat CollectiveJob::format() const {
  return config_.router.packet_format(topology_.port_count());
}

bool CollectiveJob::can_run(Operation operation, Algorithm algorithm) const {
  using enum Operation;
  if (algorithm == Algorithm::kDirect) {
    return operation == kBroadcast || operation == kScatter || operation == kGather ||
           nodes_.size() <= kMaxDirectRanks;
  }
  return algorithm == Algorithm::kRing || algorithm == Algorithm::kTree ||
         std::has_single_bit(nodes_.size());
}

Collective CollectiveJob::collective(const CollectiveCall& call) const {
  const auto [operation, bytes, wanted] = call;
  const Algorithm algorithm = wanted.value();
  if (!can_run(operation, algorithm)) {
    const std::string need =
        algorithm == Algorithm::kDirect
            ? fmt::format("a direct {} takes at most {} nodes", name_in(kOperations, operation),
                          with_commas(kMaxDirectRanks))
            : "cube and butterfly need a power of two of nodes";
    throw InputError(
        fmt::format("{}, and there are {}; take ring or tree", need, with_commas(nodes_.size())));
  }
  Collective collective{bytes, static_cast<Rank>(nodes_.size()), 1, operation, algorithm};
  const bool is_ring = algorithm == Algorithm::kRing;
  if (operation != Operation::kBroadcast || (!is_ring && algorithm != Algorithm::kCube)) {
    return collective;
  }
  // Each chunk costs a header at the root, and each rank on the longest way costs a chunk's time.
  const PacketFormat format = this->format();
  double overhead = format.header_flits(1) + format.placement_flits();
  if (config_.router.switching == Switching::kCircuit) {
    overhead += static_cast<double>(unloaded_latency(config_, format, 1, 2));
  }
  const double flits = static_cast<double>(format.payload_flits(bytes)) / collective.strands();
  const double relays = is_ring ? std::max(collective.ranks, 2U) - 2 : collective.dimensions();
  collective.chunks = static_cast<std::uint16_t>(
      std::clamp(std::min(std::sqrt(flits * relays / overhead), flits), 1.0, kMostChunks));
  return collective;
}

double CollectiveJob::rate_of(Rank rank) const {
  const NodeId node = nodes_[rank];
  double rate = 0;
  for (unsigned port = 0; port < topology_.port_count(); ++port) {
    const Channel out{node, static_cast<Port>(port)};
    const auto far = topology_.reverse(out);
    if (!far || (is_cube_ && !members_.contains(far->node))) continue;
    rate += 1.0 / std::min(topology_.link_traits(out).cycles_per_flit,
                           topology_.link_traits(*far).cycles_per_flit);
  }
  return config_.router.ports == Ports::kAll ? rate : std::min(rate, 1.0);
}

// Each case counts the flits that must pass one rank's channels, or all ranks' together. For N
// ranks on a d-cube, and vectors or blocks of F flits, the cycles come to:
//   broadcast                    F / d
//   scatter, gather, all-gather  (N - 1) F / d
//   reduce-scatter               (N - 1) F / (N d), and twice that for all-reduce
//   all-to-all                   N F / 2
Cycle CollectiveJob::cycles_at_least(Operation operation, ByteCount bytes) const {
  const auto ranks = static_cast<double>(nodes_.size());
  if (nodes_.size() == 1) return 0;
  double slowest = rate_of(0);
  double total = 0;
  for (Rank rank = 0; rank < nodes_.size(); ++rank) {
    slowest = std::min(slowest, rate_of(rank));
    total += rate_of(rank);
  }
  double time_per_flit = (ranks - 1) / slowest;
  switch (operation) {
    case Operation::kBroadcast:
      time_per_flit = 1 / slowest;
      break;
    case Operation::kScatter:
    case Operation::kGather:
      time_per_flit = (ranks - 1) / rate_of(0);
      break;
    case Operation::kAllGather:
      break;
    case Operation::kReduceScatter:
      time_per_flit /= ranks;
      break;
    case Operation::kAllReduce:
      time_per_flit = std::max(1 / slowest, 2 * (ranks - 1) / total);
      break;
    case Operation::kAllToAll:
      // Half of all blocks cross each dimension of a hypercube.
      if (is_cube_ && topology_.geometry() && topology_.geometry()->is_hypercube()) {
        time_per_flit = std::max(time_per_flit, ranks * ranks * std::log2(ranks) / 2 / total);
      }
      break;
  }
  constexpr double kRoundingError = 1e-6;
  const double cycles = time_per_flit * bytes / config_.router.flit_bytes;
  return static_cast<Cycle>(std::max(std::ceil(cycles - kRoundingError), 0.0));
}

}  // namespace flitcube
