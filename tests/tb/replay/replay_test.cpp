#include "tb/replay/replay.h"

#include <gmock/gmock.h>

#include "sw/allocators/make_allocator.h"
#include "sw/base/random.h"
#include "sw/topology/kinds/hypercube.h"
#include "tb/replay/compactor.h"
#include "tb/replay/summary.h"

namespace flitcube {
namespace {

constexpr Geometry kThreeCube{1, 3, 1};

// From 10 s on, four nodes are idle, but no four of them make a subcube. Job 5 wants four at 20 s.
std::vector<LoggedJob> scattering_jobs() {
  return {{1, 0, 100, 2}, {2, 0, 10, 2}, {3, 0, 10, 2}, {4, 0, 100, 2}, {5, 20, 50, 4}};
}

std::vector<double> starts_of(const Replay& replayed) {
  std::vector<double> starts(replayed.jobs.size());
  std::ranges::transform(replayed.jobs, starts.begin(), &ReplayedJob::start);
  return starts;
}

std::vector<double> starts_of(const std::vector<LoggedJob>& jobs) {
  return starts_of(replay(jobs, kThreeCube, "buddy", nullptr));
}

TEST(Replay, LetsNoJobPassTheFirstOfTheQueue) {
  EXPECT_THAT(starts_of({{1, 0, 10, 4}, {2, 1, 5, 8}, {3, 2, 1, 1}}),
              testing::ElementsAre(0, 10, 15));
}

TEST(Replay, ReleasesBeforeItStartsAtEqualTimes) {
  const std::vector<LoggedJob> jobs = {{1, 0, 10, 4}, {2, 10, 5, 4}};
  EXPECT_EQ(replay(jobs, kThreeCube, "buddy", nullptr).jobs.at(1).partition.block.base(), 0);
}

TEST(Replay, MakesAJobOfNoLengthWaitForSpaceButHoldNone) {
  EXPECT_THAT(starts_of({{1, 0, 10, 1}, {2, 1, 0, 8}, {3, 2, 1, 8}}),
              testing::ElementsAre(0, 10, 10));
}

TEST(Replay, RoundsSizesUp) {
  EXPECT_THAT(starts_of({{1, 0, 10, 5}, {2, 0, 10, 1}}), testing::ElementsAre(0, 10));
}

TEST(Replay, SummarizesAScheduleWorkedOutByHand) {
  std::vector<LoggedJob> jobs = scattering_jobs();
  jobs.back().nodes = 3;
  const ReplaySummary summary = summarize(jobs, replay(jobs, kThreeCube, "buddy", nullptr), 8);
  EXPECT_THAT(summary.wait, testing::FieldsAre(80.0 / 5, 80));
  EXPECT_EQ(summary.jobs_waited, 1);
  EXPECT_DOUBLE_EQ(summary.slowdown.max, 130.0 / 50);
  EXPECT_EQ(summary.makespan, 150);
  EXPECT_DOUBLE_EQ(summary.utilization, 590.0 / (8 * 150));
  EXPECT_THAT(summary.fragmentation,
              testing::FieldsAre(1.0 / 12, 0.5, testing::DoubleEq(0.5 / 12 + 0.5)));
}

TEST(Replay, FreeCompactionEndsAWaitForScatteredSpace) {
  Compactor free;
  const Replay replayed = replay(scattering_jobs(), kThreeCube, "buddy", &free);
  EXPECT_EQ(replayed.jobs.at(4).start, 20);
  ASSERT_EQ(replayed.compactions.size(), 1);
  EXPECT_EQ(replayed.compactions[0].moves.size(), 1);
}

TEST(Replay, ChargesAllFourPhasesToTheMovedJobAndTheWaitingOne) {
  Config config;
  config.clock.mhz = 0.001;
  config.compaction.plan_cycles = 1000;
  config.node.suspend_cycles = 2000;
  config.node.resume_cycles = 4000;
  const Hypercube cube(3);
  Fabric fabric(cube, config);
  Compactor compactor(fabric, {Scheduling::kSerial, Strategy::kSingle}, 4000);
  const Replay replayed = replay(scattering_jobs(), kThreeCube, "buddy", &compactor);

  // 1,000 flits of four bytes on one path, and a few cycles for its hops.
  const double seconds = replayed.compactions.at(0).seconds;
  EXPECT_NEAR(seconds, 8.01, 0.01);
  EXPECT_EQ(replayed.jobs.at(4).start, 20 + seconds);
  EXPECT_THAT((std::vector{replayed.jobs[0].end, replayed.jobs[3].end}),
              testing::UnorderedElementsAre(100, 100 + seconds));
  EXPECT_EQ(compactor.totals().bytes_verified, 2 * 4000);
}

TEST(Replay, EndsAtACompactionThatFailsACheck) {
  Config config;
  config.engine = Engine::kPins;
  const Hypercube cube(3);
  int failures = 0;
  // Whichever of the two long jobs moves, a path of it starts on one of these channels.
  for (const NodeId node : {0, 6}) {
    Fabric fabric(cube, config, {.fault = Fault{Fault::Kind::kCorruptFlit, {node, 2}, 20}});
    Compactor compactor(fabric, {Scheduling::kSerial, Strategy::kMultipath}, 400);
    const Replay replayed = replay(scattering_jobs(), kThreeCube, "buddy", &compactor);
    const bool ok = compactor.totals().verdict.ok();
    EXPECT_EQ(replayed.jobs.size(), ok ? 5 : 4);
    if (!ok) ++failures;
  }
  EXPECT_GT(failures, 0);
}

std::vector<LoggedJob> random_jobs(NodeId largest) {
  Random random(1);
  std::vector<LoggedJob> jobs;
  for (std::uint64_t id = 0; id < 120; ++id) {
    jobs.push_back({id, static_cast<double>(id), static_cast<double>(random.below(20)),
                    static_cast<NodeId>(1 + random.below(largest >> random.below(3)))});
  }
  return jobs;
}

void expect_no_node_held_twice(const Geometry& geometry, const std::string& allocator) {
  Compactor free;
  const Replay replayed = replay(random_jobs(16), geometry, allocator, &free);
  EXPECT_FALSE(replayed.compactions.empty()) << allocator;
  std::vector<Holding> holdings = holdings_of(replayed);
  std::erase_if(holdings, [](const Holding& holding) { return holding.start == holding.end; });
  std::ranges::sort(holdings, {}, &Holding::start);
  std::vector<double> held_until(geometry.node_count());
  for (const Holding& holding : holdings) {
    for (const NodeId node : nodes_of(geometry, holding.partition)) {
      ASSERT_LE(held_until.at(node), holding.start) << allocator << ", job " << holding.job;
      held_until[node] = holding.end;
    }
  }
}

TEST(Replay, NeverGivesOneNodeToTwoJobsAcrossCompactions) {
  for (const std::string& name : allocator_names()) expect_no_node_held_twice({1, 5, 1}, name);
  for (const char* name : {"lbfa-lbfr", "best-fit"}) expect_no_node_held_twice({3, 4, 1}, name);
}

}  // namespace
}  // namespace flitcube
