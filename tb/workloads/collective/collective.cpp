#include "tb/workloads/collective/collective.h"

#include <memory>
#include <optional>

#include "tb/experiment/seat.h"
#include "tb/workloads/collective/collective_run.h"

namespace flitcube {
namespace {

class OneCollective final : public Workload {
 public:
  OneCollective(Needs needs, Place place, const CollectiveCall& call)
      : needs_(std::move(needs)), place_(std::move(place)), call_(call) {}

  void declare(Needs& needs) const override { needs = needs_; }

  void start(Scope& scope) override {
    seat_ = &Seat::of(scope);
    plan_.emplace(*seat_, place_.nodes, call_,
                  needs_.routing.empty() && is_list(scope.fabric().topology(), place_));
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
    results.set(kBytesVerified, run_ ? run_->check(results) : 0);
    results.set(kRouting, seat_->needs.routing);
    if (plan.shares_no_channel) seat_->require_no_blocking(results);
  }

 private:
  Needs needs_;
  Place place_;
  CollectiveCall call_;
  Seat* seat_ = nullptr;
  std::optional<CollectivePlan> plan_;
  std::unique_ptr<CollectiveRun> run_;
};

}  // namespace

NamedWorkload collective_workload(std::string name, const Place& place, const CollectiveCall& call,
                                  const std::string& routing) {
  const Needs needs{.routing = routing, .nodes = place.nodes, .pairs = far_peers({call})};
  return {std::move(name), [=] { return std::make_unique<OneCollective>(needs, place, call); }};
}

}  // namespace flitcube
