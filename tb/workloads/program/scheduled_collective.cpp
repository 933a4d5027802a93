#include "tb/workloads/program/scheduled_collective.h"

#include <utility>

#include "tb/experiment/seat.h"
#include "tb/workloads/collective/collective.h"
#include "tb/workloads/program/schedule_run.h"

namespace flitcube {
namespace {

class ScheduledCollective final : public Workload {
 public:
  ScheduledCollective(std::vector<NodeId> nodes, std::shared_ptr<const ChunkSchedule> schedule,
                      std::string routing)
      : nodes_(std::move(nodes)), schedule_(std::move(schedule)), routing_(std::move(routing)) {}

  void declare(Needs& needs) const override {
    needs = {.routing = routing_, .nodes = nodes_};
    needs.pairs = [this](const Experiment&, const std::vector<NodeId>& nodes,
                         const Needs::PairVisitor& visit) {
      schedule_->program.visit_pairs(nodes, visit);
    };
  }

  void start(Scope& scope) override {
    seat_ = &Seat::of(scope);
    seat_->stage.routes.value().routing_of(seat_->needs);
  }
  void on_wake(Cycle /*now*/) override {
    if (!run_) run_ = std::make_unique<ScheduleRun>(*seat_, *schedule_, nodes_, seat_->seed());
    run_->on_wake();
  }
  bool done() const override { return run_->done(); }

  void report(Results& results) const override {
    using namespace figures;
    const Collective& collective = schedule_->collective;
    const Fabric& fabric = seat_->fabric();
    results.set(kOperation, name_in(kOperations, collective.operation));
    results.set(kAlgorithm, kScheduledAlgorithm);
    results.set(kRanks, collective.ranks).set(kOperandBytes, collective.data_bytes());
    results.set(kCycles, seat_->cycles()).set(kSeconds, fabric.config().seconds(seat_->cycles()));
    results.set(kBoundCycles, CollectiveJob(fabric.topology(), fabric.config(), nodes_)
                                  .cycles_at_least(collective.operation, collective.bytes));
    results.set(kMessages, run_ ? run_->messages() : 0);
    results.set(kBytesVerified, run_ ? run_->check(results) : 0);
    results.set(kRouting, seat_->needs.routing);
  }

 private:
  std::vector<NodeId> nodes_;
  std::shared_ptr<const ChunkSchedule> schedule_;
  std::string routing_;
  Seat* seat_ = nullptr;
  std::unique_ptr<ScheduleRun> run_;
};

}  // namespace

NamedWorkload schedule_workload(std::string name, const Place& place,
                                const std::shared_ptr<const ChunkSchedule>& schedule,
                                const std::string& routing) {
  schedule->program.require_room(place.nodes.size());
  const std::vector nodes(place.nodes.begin(), place.nodes.begin() + schedule->program.ranks);
  return {.name = std::move(name),
          .make = [=] { return std::make_unique<ScheduledCollective>(nodes, schedule, routing); },
          .held_bytes = [bytes = schedule->held_bytes()](const Experiment&) { return bytes; },
          .expected = [ranks = nodes.size()](
                          const Experiment& whole,
                          const NamedWorkload&) { return streams_from(ranks, whole); }};
}

}  // namespace flitcube
