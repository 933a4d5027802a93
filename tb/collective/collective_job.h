#pragma once

#include <vector>

#include "models/config/config.h"
#include "sw/firmware/collective/collective.h"
#include "sw/topology/topology.h"

namespace flitcube {

inline constexpr Rank kMaxRanks = 4096;

// The nodes that take part in a collective, by rank.
class CollectiveJob {
 public:
  // `topology` must outlive this. Throws InputError past kMaxRanks.
  CollectiveJob(const Topology& topology, const Config& config, std::vector<NodeId> nodes);

  const std::vector<NodeId>& nodes() const { return nodes_; }
  // Its routers are all-port, and a link joins any two ranks that differ in one bit.
  bool is_cube() const { return is_cube_; }
  bool can_run(Algorithm algorithm) const;

  // With the chunks that suit it. Throws InputError unless can_run().
  Collective collective(Operation operation, Algorithm algorithm, ByteCount bytes) const;
  // No algorithm is faster. On a cube, none that keeps to the job's links.
  Cycle cycles_at_least(Operation operation, ByteCount bytes) const;

 private:
  // The flits a cycle that a rank can send, or receive.
  double rate_of(Rank rank) const;

  const Topology& topology_;
  Config config_;
  std::vector<NodeId> nodes_;
  bool is_cube_;
};

}  // namespace flitcube
