#pragma once

#include <cstdint>
#include <vector>

#include "models/fast/planes/fabric_state.h"
#include "models/router/fifo.h"

namespace flitcube::sliced {

// What the planes count for a whole fabric.
struct PlaneTotals {
  Counters counters;
  std::uint64_t spent_header_flits = 0;
  std::uint64_t copied_flits = 0;
};

// Cycles for which the packet at the front of a lane has waited.
struct LaneWaits {
  std::uint64_t blocked = 0;
  std::uint64_t starved = 0;
};

// Tells what a monitor on the routers' pins would. A packet's flits are booked when it takes an
// output, and each answer leaves out those that the monitor could not have seen yet.
class Ledger {
 public:
  explicit Ledger(FabricState& state);

  PlaneTotals totals;

  // From now on, waits are counted for each lane.
  void count_by_lane();
  bool counts_by_lane() const { return !waits_.empty(); }
  LaneWaits& waits(QueueId id) { return waits_[id]; }

  // These need counts by lane. The first is due before a lane's next head is read.
  void collect_waits(NodeId node, unsigned lane);
  void book(NodeId node, unsigned channel, Account account, std::int64_t flits, unsigned packets);

  // A header flit has gone.
  void on_spent(NodeId node, unsigned lane);

  // Whether it must hear of each flit that a router sends.
  bool watches_flits() const { return state_.context.tracer != nullptr || sees_late_; }
  void on_sent(NodeId node, unsigned lane, unsigned output_lane);

  // Header flits that the copy at a lane has yet to drop.
  std::uint32_t& drops(NodeId node, unsigned lane) {
    return drops_[state_.parcels.id_of(node, lane)];
  }

  Counters counters() const;
  std::vector<Counters> shares();
  std::uint64_t flits_sent(NodeId node, unsigned channel) const;
  Activity activity();
  Census census() const;

 private:
  // Flits of one packet at one output.
  struct Flits {
    NodeId node = 0;
    unsigned channel = 0;
    Account account = 0;
    std::uint32_t count = 0;
    bool has_tail = false;
  };
  struct LateFlit {
    std::uint64_t tick = 0;
    Flits flits;
  };

  bool is_copy(NodeId node, unsigned lane, unsigned output_lane) const;
  Flits unsent(NodeId node, unsigned output_lane) const;
  template <typename Visit>
  void for_each_unsent(NodeId node, unsigned first_channel, unsigned end, Visit visit) const;
  template <typename Visit>
  void for_each_unseen(NodeId first, NodeId end, Visit visit) const;
  std::uint64_t written(NodeId node, unsigned channel) const;
  void collect_all_waits();
  void add_buffers(Activity& activity) const;
  std::size_t index(NodeId node, unsigned channel) const {
    return std::size_t{node} * shape_.router_channels + channel;
  }

  FabricState& state_;
  const PlaneShape& shape_;
  // No credit tells of a copy, or where an adaptive flit went. They show after the router's stages.
  bool sees_late_;
  Fifo<LateFlit> late_;
  // By queue.
  std::vector<LaneWaits> waits_;
  std::vector<std::uint32_t> drops_;
  // All but what the queues know. `grants` has only the spent headers.
  Activity activity_;
  // By account, if there are several.
  std::vector<Counters> shares_;
};

}  // namespace flitcube::sliced
