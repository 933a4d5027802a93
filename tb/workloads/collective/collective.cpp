#include "tb/workloads/collective/collective.h"

#include <memory>
#include <optional>

#include "tb/experiment/seat.h"
#include "tb/workloads/collective/choice.h"
#include "tb/workloads/collective/collective_run.h"

namespace flitcube {
namespace {

class OneCollective final : public Workload {
 public:
  OneCollective(Place place, const CollectiveCall& call, std::string routing)
      : place_(std::move(place)), routing_(std::move(routing)), call_(call) {}

  void declare(Needs& needs) const override {
    needs = {.routing = routing_, .nodes = place_.nodes};
    needs.pairs = [this](const Experiment& experiment, const std::vector<NodeId>& nodes,
                         const Needs::PairVisitor& visit) {
      choose_algorithms(experiment, place_, routing_, {&call_, 1}, *experiment.options.context);
      visit_far_peers({*experiment.network, experiment.config, nodes}, {&call_, 1}, visit);
    };
  }

  void start(Scope& scope) override {
    seat_ = &Seat::of(scope);
    choose_algorithms(seat_->stage.experiment, place_, routing_, {&call_, 1},
                      *scope.fabric().options().context);
    plan_.emplace(*seat_, place_.nodes, call_,
                  routing_.empty() && is_list(scope.fabric().topology(), place_));
  }

  void on_wake(Cycle /*now*/) override {
    if (!run_) run_ = std::make_unique<CollectiveRun>(*seat_, plan_.value(), seat_->seed());
  }

  bool done() const override { return run_->done(); }

  void report(Results& results) const override {
    using namespace figures;
    const CollectivePlan& plan = plan_.value();
    results.set(kOperation, name_in(kOperations, call_.operation));
    results.set(kAlgorithm, name_in(kAlgorithms, plan.collective.algorithm));
    results.set(kRanks, plan.collective.ranks).set(kOperandBytes, call_.bytes);
    results.set(kCycles, seat_->cycles())
        .set(kSeconds, seat_->fabric().config().seconds(seat_->cycles()));
    results.set(kBoundCycles, plan.job.cycles_at_least(call_.operation, call_.bytes));
    results.set(kMessages, run_ ? run_->messages_sent() : 0);
    results.set(kBytesVerified, run_ ? run_->check(results) : 0);
    results.set(kRouting, seat_->needs.routing);
    if (plan.shares_no_channel) seat_->require_no_blocking(results);
  }

 private:
  Place place_;
  std::string routing_;
  // It gets an algorithm when that is first needed.
  mutable CollectiveCall call_;
  Seat* seat_ = nullptr;
  std::optional<CollectivePlan> plan_;
  std::unique_ptr<CollectiveRun> run_;
};

}  // namespace

double rough_bytes(const CollectiveCall& call, std::size_t ranks) {
  constexpr double kBytesForEachPeer = 256;
  const Collective collective{
      .bytes = call.bytes, .ranks = static_cast<Rank>(ranks), .operation = call.operation};
  const auto count = static_cast<double>(ranks);
  const double copies = 4 + (collective.has_vector() ? 0 : collective.dimensions());
  return count *
         (copies * static_cast<double>(collective.data_bytes()) + kBytesForEachPeer * count);
}

NamedWorkload collective_workload(std::string name, const Place& place, const CollectiveCall& call,
                                  const std::string& routing) {
  return {.name = std::move(name),
          .make = [=] { return std::make_unique<OneCollective>(place, call, routing); },
          .held_bytes = [call, ranks = place.nodes.size()](
                            const Experiment&) { return rough_bytes(call, ranks); },
          .expected = [ranks = place.nodes.size()](
                          const Experiment& whole,
                          const NamedWorkload&) { return streams_from(ranks, whole); }};
}

}  // namespace flitcube
