#include <gmock/gmock.h>

#include "tb/experiment/studies.h"
#include "tests/tb/traffic/study.h"

namespace flitcube {
namespace {

using testing::AllOf;
using testing::AnyOf;
using testing::Each;
using testing::ElementsAre;
using testing::Field;
using testing::IsEmpty;
using testing::SizeIs;

Diagnosis diagnosis_of(Study study) {
  study.spec.warmup = 500;
  study.spec.cycles = 4000;
  study.spec.diagnoses = true;
  return study.run().diagnosis.value();
}

auto is_a(ChannelKind kind, Capacity::Limit limit = Capacity::Limit::kClock) {
  return AllOf(Field(&ChannelState::kind, kind),
               Field(&ChannelState::capacity, Field(&Capacity::limit, limit)));
}

constexpr Config kOnePortRouters{.router = {.ports = Ports::kOne}};

// Dimension order takes the 16 flows of a row through one node. Eight come in by
// dimension 3 and eight leave by dimension 4, and the later link holds up the earlier.
TEST(Diagnosis, FindsTransposeRootedInTheMiddleDimensionsAndLongFlowsStarved) {
  const Diagnosis found = diagnosis_of({.dimensions = 8, .pattern = "transpose", .rate = 0.3});
  EXPECT_EQ(found.congestion.cause, Cause::kFullChannels);
  EXPECT_THAT(found.congestion.roots, AllOf(SizeIs(16), Each(is_a(ChannelKind::kLink)),
                                            Each(Field(&ChannelState::port, 4))));
  EXPECT_THAT(found.congestion.as_loaded, AllOf(SizeIs(16), Each(Field(&ChannelState::port, 3))));
  EXPECT_THAT(found.congestion.backed_up,
              testing::Contains(Field(&ChannelState::port, 3)).Times(16));
  EXPECT_THAT(found.crossings.by_root, Each(SizeIs(8)));
  EXPECT_THAT(found.congestion.backed_up,
              AllOf(testing::Not(IsEmpty()), Each(Field(&ChannelState::port, testing::Lt(4)))));
  EXPECT_GE(found.customers.front().hops, 6);
  EXPECT_LT(found.by_hops.at(8).served(), found.by_hops.at(2).served() / 2);
}

TEST(Diagnosis, FindsAHotspotAtItsEjectionChannelAndTheLinksToItBackedUp) {
  const Diagnosis found =
      diagnosis_of({.pattern = "hotspot:5:0.5", .rate = 0.3, .config = kOnePortRouters});
  EXPECT_THAT(found.congestion.roots,
              ElementsAre(AllOf(is_a(ChannelKind::kEjection), Field(&ChannelState::to, 5))));
  EXPECT_THAT(found.congestion.backed_up, testing::Contains(Field(&ChannelState::to, 5)).Times(4));
  EXPECT_THAT(found.crossings.any_root, AllOf(SizeIs(15), Each(testing::Pair(testing::_, 5))));
}

// No two routes of bitcomp share a channel, so only one thing at a time can limit it.
TEST(Diagnosis, NamesTheFirstChannelThatLimitsALoneFlow) {
  using enum Capacity::Limit;
  const auto roots = [](const Config& config, const FabricOptions& options = {}) {
    const Congestion found = diagnosis_of({3, "bitcomp", 1.3, config, options}).congestion;
    EXPECT_EQ(found.cause, Cause::kFullChannels);
    EXPECT_THAT(found.roots, SizeIs(8));
    return found.roots;
  };
  EXPECT_THAT(roots({}), Each(is_a(ChannelKind::kInjection)));
  EXPECT_THAT(roots({.link = {.cycles = 7}}), Each(is_a(ChannelKind::kLink, kCreditLoop)));
  EXPECT_THAT(roots({.node = {.inject_cycles = 9}}),
              Each(is_a(ChannelKind::kInjection, kCreditLoop)));
  EXPECT_THAT(roots({.node = {.eject_cycles = 9}}),
              Each(is_a(ChannelKind::kEjection, kCreditLoop)));
  EXPECT_THAT(roots({}, {.eject_stall = 0.5}), Each(is_a(ChannelKind::kEjection, kEjectStall)));
}

// Under transpose, the nodes of the diagonal send to themselves.
TEST(Diagnosis, BlamesALoopOnlyIfTheNetworkKeepsUp) {
  EXPECT_THAT(diagnosis_of({4, "transpose", 1.3}).congestion.roots, Each(is_a(ChannelKind::kLink)));
  EXPECT_THAT(diagnosis_of({1, "transpose", 1.3}).congestion.roots,
              AllOf(SizeIs(2), Each(is_a(ChannelKind::kLoop))));
}

TEST(Diagnosis, BlamesNoChannelForHeadOfLineBlocking) {
  for (const Config& config : {Config{}, kOnePortRouters}) {
    const double rate = config.router.ports == Ports::kOne ? 0.8 : 1.6;
    const Congestion found = diagnosis_of({5, "uniform", rate, config}).congestion;
    EXPECT_EQ(found.cause, Cause::kBlocking);
    EXPECT_THAT(found.roots, IsEmpty());
    EXPECT_EQ(found.overloaded, 0);
  }
}

TEST(Diagnosis, IsNotMisledByALinkThatIsFullByChanceOrByAFlowThatMeetsOnlyItself) {
  EXPECT_EQ(diagnosis_of({4, "uniform", 1, {.link = {.cycles = 10}}}).congestion.cause,
            Cause::kBlocking);
  const Config shallow{.router = {.buffer_flits = 1, .vcs = 2}};
  EXPECT_EQ(diagnosis_of({3, "bitcomp", 1, shallow}).congestion.cause, Cause::kOverhead);
}

TEST(Diagnosis, TellsTheCostOfCircuitsFromContentionForThem) {
  const Config circuits{.router = {.switching = Switching::kCircuit}};
  EXPECT_EQ(diagnosis_of({4, "bitcomp", 0.6, circuits}).congestion.cause, Cause::kOverhead);
  const Congestion shared = diagnosis_of({6, "transpose", 0.3, circuits}).congestion;
  EXPECT_EQ(shared.cause, Cause::kContention);
  EXPECT_THAT(shared.roots, Each(Field(&ChannelState::port, AnyOf(2, 3))));
}

TEST(Diagnosis, ChangesNoResultAndIsTheSameFromASecondRun) {
  Study study{.pattern = "transpose", .rate = 0.7, .spec = loaded({.cycles = 2000})};
  const TrafficResult plain = study.run();
  study.spec.diagnoses = true;
  const TrafficResult watched = study.run();
  EXPECT_FALSE(plain.diagnosis);
  EXPECT_EQ(watched.latency.histogram.bins(), plain.latency.histogram.bins());
  EXPECT_EQ(watched.verdict.counters.blocked_cycles, plain.verdict.counters.blocked_cycles);

  const auto figures = [](const std::optional<Diagnosis>& diagnosis) {
    std::vector<double> all;
    for (const ChannelState& root : diagnosis.value().congestion.roots) {
      all.insert(all.end(), {root.offered, root.use, root.blocked, root.starved, root.held_up});
    }
    return all;
  };
  EXPECT_THAT(figures(watched.diagnosis), testing::Not(IsEmpty()));
  for (const Engine engine : {Engine::kFast, Engine::kPins}) {
    const Hypercube cube(4);
    Experiment experiment = experiment_on(cube, {.engine = engine});
    experiment.add(traffic_workload("traffic", study.spec));
    Results again;
    add_diagnosis(experiment, "traffic", kNoContext, again);
    EXPECT_EQ(figures(*again.attached<Diagnosis>()), figures(watched.diagnosis));
  }
}

TEST(Diagnosis, IsNotMadeOfAStableRunOrOfOneTooShort) {
  EXPECT_FALSE((Study{.spec = loaded({.cycles = 2000, .diagnoses = true})}.run().diagnosis));
  const TrafficResult brief =
      Study{.rate = 9, .spec = loaded({.cycles = 20, .diagnoses = true})}.run();
  EXPECT_TRUE(brief.saturated);
  EXPECT_FALSE(brief.diagnosis);
}

TEST(Flows, AddUpToTheRunAndIncludeThoseThatDeliveredNothing) {
  const TrafficResult result =
      Study{.pattern = "hotspot:0:1",
            .rate = 1.5,
            .config = {.router = {.arbiter = Arbiter::kFixed}},
            .spec = loaded({.warmup = 200, .cycles = 500, .tallies_flows = true})}
          .run();
  ASSERT_THAT(result.flows, SizeIs(16));
  Service total;
  for (const FlowService& flow : result.flows) total += flow.service;
  EXPECT_DOUBLE_EQ(static_cast<double>(total.offered_flits), result.offered * 16 * 500);
  EXPECT_DOUBLE_EQ(static_cast<double>(total.accepted_flits), result.accepted * 16 * 500);
  EXPECT_EQ(total.measured_packets, result.latency.batches.count());
  EXPECT_EQ(total.latency_max, result.latency.histogram.max());
  EXPECT_THAT(result.flows,
              testing::Contains(Field(&FlowService::service, Field(&Service::accepted_flits, 0))));
  EXPECT_EQ(result.all[figures::kFairness][figures::kLeastServed], 0);
}

TEST(Fairness, IsJainsIndexOverTheNodesThatSend) {
  const Results fairness =
      fairness_of(std::vector<Throughput>{{30, 30}, {30, 10}, {30, 0}, {0, 0}}, 10);
  EXPECT_DOUBLE_EQ(fairness[figures::kJain], 16.0 / 30);
  EXPECT_EQ(fairness[figures::kLeastServed], 0);
  EXPECT_EQ(fairness[figures::kBestServed], 3);
  EXPECT_FALSE(fairness_of(std::vector<Throughput>(2), 10).find(figures::kJain));
}

}  // namespace
}  // namespace flitcube
