#include <gmock/gmock.h>

#include "sw/topology/kinds/hypercube.h"
#include "tb/experiment/seat.h"
#include "tb/workloads/job/job.h"
#include "tb/workloads/move/move.h"
#include "tb/workloads/traffic/traffic.h"
#include "tests/support/experiments.h"

namespace flitcube {
namespace {

using namespace figures;
using testing::Contains;
using testing::HasSubstr;

NamedWorkload uniform_traffic(const Topology& network) {
  TrafficSpec spec{.pattern = make_pattern("uniform", network, 1)};
  spec.rate = 0.05;
  return traffic_workload("traffic", spec);
}

TEST(Experiment, AJobFailsIfItsDataDoesNotSurviveItsMove) {
  const Hypercube cube(2);
  const auto failures = [&](std::optional<Fault> fault) {
    Experiment experiment = experiment_on(cube, {.engine = Engine::kPins}, {.fault = fault});
    experiment.add_job("job", parse_place(cube, "0x"));
    experiment.add(job_workload(
        "job", {2, {{.call = CollectiveCall{Operation::kAllReduce, 64}}, {.compute = 500}}}));
    const MovePlan plan =
        plan_move(cube, experiment.place_of("job"), parse_place(cube, "1x"), Strategy::kSingle);
    NamedWorkload move = move_workload("move", {migration_of(plan, 256)}, experiment);
    move.at = 100;
    experiment.add(move);
    return run(experiment).workload("job")[kFailedChecks];
  };
  EXPECT_THAT(failures(std::nullopt), testing::IsEmpty());
  EXPECT_THAT(failures(Fault{Fault::Kind::kCorruptFlit, {0, 1}, 5}),
              Contains(HasSubstr("resumed on node 2 without its data")));
}

TEST(Experiment, TellsTheFabricWhatItsWorkloadsWillSend) {
  struct Onlooker final : Workload {
    explicit Onlooker(ExpectedWork& into) : seen(into) {}
    void start(Scope& scope) override { seen = scope.fabric().options().expected; }
    ExpectedWork& seen;
  };
  const Hypercube cube(3);
  Experiment experiment = experiment_on(cube);
  experiment.add(uniform_traffic(cube));
  experiment["traffic"].load.value().rate = 0.25;
  experiment.add_job("job", parse_place(cube, "00x"));
  experiment.add(job_workload("job", {1, {{.call = CollectiveCall{Operation::kAllReduce, 64}}}}));
  ExpectedWork seen;
  experiment.add({"onlooker", [&] { return std::make_unique<Onlooker>(seen); }});
  EXPECT_TRUE(run(experiment).ok());
  EXPECT_DOUBLE_EQ(seen.flits, 8 * 0.25 + 2 * 3);
  EXPECT_DOUBLE_EQ(seen.packets, 8 * 0.25 / PacketKind{}.flits);
}

TEST(Experiment, TrafficDoesNotKeepAWorkloadAliveThatCanNeverEnd) {
  struct Stuck final : Workload {
    bool done() const override { return false; }
  };
  const Hypercube cube(2);
  Experiment experiment = experiment_on(cube);
  experiment.add(uniform_traffic(cube));
  experiment.add({"stuck", [] { return std::make_unique<Stuck>(); }});
  const Results results = run(experiment);
  EXPECT_THAT(results[kFailedChecks], Contains(HasSubstr("stuck did not finish")));
  EXPECT_TRUE(results.workload("traffic").ok());
}

TEST(Experiment, TrafficLastsThroughALongComputation) {
  const Hypercube cube(1);
  Experiment experiment = experiment_on(cube);
  NamedWorkload traffic = uniform_traffic(cube);
  traffic.load.value().cycles = kMaxTrafficCycles;
  experiment.add(traffic);
  experiment.add_job("job", whole_network(cube));
  experiment.add(job_workload("job", {1, {{.compute = 2'000'000}}}));
  const Results own = run(experiment).workload("traffic");
  EXPECT_NEAR(own[kMeasuredPackets], 2 * 0.05 / 8 * 2'000'000, 500);
  EXPECT_LT(own[kLatency][kCi95], 0.1);
}

TEST(Experiment, StopsWhenItsContextCancels) {
  struct Impatient final : Context {
    bool is_cancelled() const override { return true; }
  };
  const Hypercube cube(2);
  Experiment experiment = experiment_on(cube);
  experiment.add(uniform_traffic(cube));
  EXPECT_THROW(run(experiment, Impatient()), Cancelled);
}

TEST(ChannelDependencies, AdmitNoRouteThatClosesACycleEvenThroughTheOtherClass) {
  using enum VcClass;
  const Hypercube cube(2);
  ChannelDependencies routes(cube, 2);
  routes.add(0, {{0, kFirst}, {1, kUpper}});
  routes.add(1, {{1, kUpper}, {0, kFirst}});
  EXPECT_TRUE(routes.admit(3, {{0, kFirst}, {1, kFirst}}));
  EXPECT_FALSE(routes.admit(2, {{1, kFirst}, {0, kFirst}}));
  EXPECT_TRUE(routes.admit(2, {{1, kFirst}, {0, kUpper}}));
  EXPECT_EQ(routes.cycle(), std::nullopt);
}

TEST(Results, RefuseAFigureThatTheyLack) {
  Results results;
  results.set(kCycles, 7).set(kSeconds, std::nullopt);
  EXPECT_EQ(results[kCycles], 7);
  EXPECT_THROW(results[kSeconds], std::out_of_range);
  EXPECT_THROW(results[kFlitHops], std::out_of_range);
}

}  // namespace
}  // namespace flitcube
