#pragma once

#include <array>
#include <optional>
#include <set>
#include <vector>

#include "models/config/config.h"
#include "sw/base/named.h"
#include "sw/firmware/collective/collective.h"
#include "sw/firmware/packet_format.h"
#include "sw/topology/topology.h"

namespace flitcube {

inline constexpr Rank kMaxRanks = 4096;
// Of `direct`, where every rank has a message under way for every other.
inline constexpr Rank kMaxDirectRanks = 1024;

inline constexpr auto kOperations = std::to_array<Named<Operation>>({
    {"broadcast", Operation::kBroadcast, "every node gets the first node's vector"},
    {"scatter", Operation::kScatter, "each node gets its block from the first"},
    {"gather", Operation::kGather, "the first node gets every node's block"},
    {"all-gather", Operation::kAllGather, "every node gets every node's block"},
    {"reduce-scatter", Operation::kReduceScatter, "each node gets its part of the vectors' sum"},
    {"all-reduce", Operation::kAllReduce, "every node gets the whole sum"},
    {"all-to-all", Operation::kAllToAll, "each node gets its block from every node"},
});

inline constexpr auto kAlgorithms = std::to_array<Named<Algorithm>>({
    {"cube", Algorithm::kCube, "on all dimensions at once"},
    {"butterfly", Algorithm::kButterfly, "on one dimension after another"},
    {"ring", Algorithm::kRing, "from each node to the next"},
    {"tree", Algorithm::kTree, "up and down a binomial tree"},
    {"direct", Algorithm::kDirect, "straight to the nodes that want it, all at once"},
});

struct CollectiveCall {
  Operation operation = Operation::kAllReduce;
  // As in Collective.
  ByteCount bytes = 4096;
  // Nothing takes the one that should be fastest.
  std::optional<Algorithm> algorithm;
};

// The nodes that take part in a collective, by rank.
class CollectiveJob {
 public:
  // `topology` must outlive this. Throws InputError past kMaxRanks.
  CollectiveJob(const Topology& topology, const Config& config, std::vector<NodeId> nodes);

  const Topology& topology() const { return topology_; }
  const Config& config() const { return config_; }
  PacketFormat format() const;
  const std::vector<NodeId>& nodes() const { return nodes_; }
  bool contains(NodeId node) const { return members_.contains(node); }
  // Its routers are all-port, and a link joins any two ranks that differ in one bit.
  bool is_cube() const { return is_cube_; }
  bool can_run(Operation operation, Algorithm algorithm) const;

  // Whether routers can copy its message to all others.
  bool multicasts(const Collective& collective) const {
    return config_.router.multicast && collective.algorithm == Algorithm::kDirect &&
           collective.operation == Operation::kBroadcast;
  }

  // With the chunks that suit it. `call` must name its algorithm. Throws InputError unless
  // can_run().
  Collective collective(const CollectiveCall& call) const;
  // No algorithm is faster. On a cube, none that keeps to the job's links. It leaves out headers,
  // and on other networks distance and bisection too, so it may be far from what can be reached.
  Cycle cycles_at_least(Operation operation, ByteCount bytes) const;

 private:
  // The flits a cycle that a rank can send, or receive.
  double rate_of(Rank rank) const;

  const Topology& topology_;
  Config config_;
  std::vector<NodeId> nodes_;
  std::set<NodeId> members_;
  bool is_cube_;
};

}  // namespace flitcube
