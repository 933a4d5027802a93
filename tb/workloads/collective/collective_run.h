#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "models/node/machine.h"
#include "sw/firmware/collective/collective_program.h"
#include "sw/topology/place.h"
#include "tb/experiment/scope.h"
#include "tb/results/results.h"
#include "tb/workloads/collective/collective_data.h"
#include "tb/workloads/collective/collective_job.h"
#include "tb/workloads/collective/job_part.h"

namespace flitcube {

class Seat;

// Partitions and whole networks keep the routes of their routing.
bool is_list(const Topology& network, const Place& place);

bool fits_in_memory(const Collective& collective);

// For Needs::pairs: the nodes that the calls join by routes of more than one link.
void visit_far_peers(const CollectiveJob& job, std::span<const CollectiveCall> calls,
                     const Needs::PairVisitor& visit);

// What the host tells each rank. It takes the RankRoutes of the workload's routing. With
// `may_plan_paths`, a ring that has the fabric to itself takes paths that share no channel instead.
struct CollectivePlan {
  // Throws InputError if the data does not fit in memory, or a route in a header.
  CollectivePlan(Seat& seat, std::vector<NodeId> nodes, const CollectiveCall& call,
                 bool may_plan_paths);

  CollectiveJob job;
  Collective collective;
  // Where each rank's command goes.
  Address mailbox = 0;
  std::vector<std::vector<std::uint8_t>> commands;
  // No two messages that may be under way together take the same channel.
  bool shares_no_channel = true;
};

// Gives each rank its data, and has the firmware run a collective from the current cycle on.
class CollectiveRun final : public JobPart, private MachineMonitor {
 public:
  // `scope` is woken when the last rank has its result. It and `plan` must outlive the run.
  CollectiveRun(Scope& scope, const CollectivePlan& plan, std::uint64_t seed);

  bool done() const override { return finished_ranks_ == programs_.size(); }
  std::uint64_t messages_sent() const { return machine_.sends(); }
  std::span<const std::uint8_t> result_of(Rank rank) override;
  std::uint64_t check(Results& failures) override;

 private:
  void on_done(NodeId node) override;

  Scope& scope_;
  const CollectivePlan& plan_;
  CollectiveData data_;
  std::vector<CollectiveProgram> programs_;
  std::size_t finished_ranks_ = 0;
  Machine machine_;
};

}  // namespace flitcube
