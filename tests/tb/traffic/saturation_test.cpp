#include "tb/experiment/studies.h"

#include <gmock/gmock.h>

#include "sw/base/named.h"
#include "sw/topology/make_topology.h"
#include "tb/measure/stability.h"
#include "tb/workloads/traffic/saturation_bound.h"
#include "tests/tb/traffic/study.h"

namespace flitcube {
namespace {

constexpr Config kOnePort{.router = {.ports = Ports::kOne}};

double bound_of(const char* network, const char* pattern, const Config& config = {},
                TrafficSpec spec = {}, const FabricOptions& options = {}) {
  const auto topology = make_topology(network);
  spec.pattern = make_pattern(pattern, *topology, config.seed);
  return saturation_bound(Fabric(*topology, config, options), spec).value();
}

TEST(SaturationBound, IsSetByLinksOrByLocalChannels) {
  EXPECT_DOUBLE_EQ(bound_of("cube:6", "uniform"), 2);
  EXPECT_DOUBLE_EQ(bound_of("cube:6", "neighbor"), 6);
  EXPECT_DOUBLE_EQ(bound_of("cube:6", "bitcomp"), 1);
  EXPECT_DOUBLE_EQ(bound_of("cube:6", "transpose"), 0.25);
  EXPECT_DOUBLE_EQ(bound_of("cube:4", "uniform", kOnePort), 16.0 / 15);
  EXPECT_DOUBLE_EQ(bound_of("cube:4", "hotspot:0:1", kOnePort), 1.0 / 15);
  EXPECT_NEAR(bound_of("cube:6", "hotspot", kOnePort), 1 / (63 * (0.1 + 0.9 / 64)), 1e-12);
  EXPECT_DOUBLE_EQ(bound_of("cube:0", "uniform"), 1);
}

TEST(SaturationBound, CountsCreditsAndStalls) {
  const Config slow{.link = {.cycles = 8}};
  EXPECT_DOUBLE_EQ(bound_of("cube:4", "bitcomp", slow), 8.0 / 18);
  EXPECT_DOUBLE_EQ(bound_of("cube:4", "bitcomp", {{.vcs = 2}, slow.link}), 16.0 / 18);
  EXPECT_DOUBLE_EQ(bound_of("cube:4", "bitcomp", {.node = {.inject_cycles = 10}}), 8.0 / 21);
  EXPECT_DOUBLE_EQ(bound_of("cube:4", "bitcomp", {}, {}, {.eject_stall = 0.75}), 0.25);
}

TEST(SaturationBound, NeedsOnlyOneSourceOfAHugeCube) {
  EXPECT_NEAR(bound_of("cube:14", "uniform", {{.flit_bytes = 8, .buffer_flits = 4}}), 2, 1e-9);
}

// The bound is worked out from the routes. This counts the flits of a run.
TEST(SaturationBound, PredictsTheUseOfTheBusiestLink) {
  const auto network = make_topology("bh:2,3,2");
  for (const std::string& pattern : names_in(pattern_kinds())) {
    for (const char* routing : {"dor", "valiant"}) {
      // Flits so narrow that headers are spent, and outgrow the requests.
      Fabric fabric(*network, {{.flit_bytes = 2, .vcs = 2}});
      TrafficSpec spec = loaded({.cycles = 40'000}, {.pattern = make_pattern(pattern, *network, 1),
                                                     .kinds = {{1, 3, 4}, {3, 1, 0}},
                                                     .routing = routing});
      spec.rate = 0.3 * saturation_bound(fabric, spec).value();
      const TrafficResult result = measure_traffic(fabric, spec);
      const double busiest = std::ranges::max(result.channels, {}, &ChannelLoad::use).use;
      EXPECT_NEAR(busiest, 0.305, 0.02) << pattern << ", " << routing;
    }
  }
}

TEST(Stability, FollowsTheWaitBesideTheLengthOfTheRun) {
  const Hypercube cube(1);
  const Fabric fabric(cube, {});
  UnloadedTimes unloaded(fabric);
  const auto judged = [&](std::int64_t wait, Cycle cycles) {
    Meter meter(fabric, unloaded, {.cycles = cycles}, 0, false);
    meter.expect({});
    meter.queue(0, 0) = {.packets = 1, .waits = wait};
    return stability_of(8, meter, meter.window_end(), 0);
  };
  EXPECT_EQ(judged(50, 10'000), Stability::kStable);
  EXPECT_EQ(judged(300, 10'000), Stability::kTooShortToTell);
  EXPECT_EQ(judged(1000, 10'000), Stability::kSaturated);
  EXPECT_EQ(judged(300, 160'000), Stability::kStable);
  EXPECT_EQ(judged(0, 100), Stability::kTooShortToTell);
}

// Circuits take far longer than their flits, so the bound has no part in this verdict.
TEST(Stability, OneSourcesQueueIsEnough) {
  const Hypercube cube(6);
  const auto run = [&](double chance) {
    std::vector<Flow> flows{{0, 63, chance, chance}};
    for (NodeId node = 2; node < 62; node += 2) flows.push_back({node, node ^ 1, 0.02, 0.02});
    Fabric fabric(cube, {{.switching = Switching::kCircuit}});
    return measure_traffic(fabric, {.flows = flows});
  };
  const TrafficResult overloaded = run(0.05);
  EXPECT_TRUE(overloaded.saturated);
  EXPECT_GT(overloaded.accepted, 0.95 * overloaded.offered);
  EXPECT_EQ(overloaded.all.find(figures::kSaturationBound), nullptr);
  const TrafficResult calm = run(0.015);
  EXPECT_TRUE(calm.settled && !calm.saturated);
}

TEST(Stability, AShortRunFarPastTheBoundIsSaturated) {
  Study study{.dimensions = 3, .rate = 5, .spec = loaded({.cycles = 30})};
  EXPECT_TRUE(study.run().saturated);
}

TEST(Stability, LongBurstsAreNoSaturation) {
  Study study{.rate = 0.3, .config = kOnePort, .spec = {.burst = Burst{2000, 6000}}};
  for (study.config.seed = 1; study.config.seed <= 50; ++study.config.seed) {
    ASSERT_FALSE(study.run().saturated) << study.config.seed;
  }
}

TEST(Overload, EndsWithAnEmptyNetworkAndKeepsTheFiguresOfTheCutOff) {
  const Hypercube cube(3);
  for (const auto& [patience, cycles] :
       {std::pair(Patience::kUsual, 1050U), std::pair(Patience::kFullDrain, 4800U)}) {
    const TrafficSpec spec = loaded({.rate = 8, .warmup = 50, .cycles = 1000, .patience = patience},
                                    {.pattern = make_pattern("uniform", cube, 1)});
    std::vector<std::uint64_t> flit_hops;
    for (const Engine engine : {Engine::kFast, Engine::kPins}) {
      Fabric fabric(cube, {.engine = engine});
      const TrafficResult result = measure_traffic(fabric, spec);
      EXPECT_GT(result.undelivered_packets, 0U);
      EXPECT_THAT(result.verdict.failures, testing::IsEmpty());
      EXPECT_EQ(result.cycles, cycles);
      flit_hops.push_back(result.verdict.counters.flit_hops);
    }
    EXPECT_EQ(flit_hops[0], flit_hops[1]);
  }
}

TEST(Overload, OnlyFarPastSaturationIsThereNoDrain) {
  for (const auto& [rate, is_far] : {std::pair(0.8, false), std::pair(4.0, true)}) {
    Study study{.rate = rate, .config = kOnePort, .spec = loaded({.cycles = 3000})};
    const TrafficResult usual = study.run();
    study.spec.patience = Patience::kFullDrain;
    const TrafficResult drained = study.run();
    EXPECT_TRUE(usual.saturated && drained.saturated);
    EXPECT_EQ(usual.accepted, drained.accepted);
    EXPECT_EQ(usual.cycles, is_far ? 4000 : drained.cycles);
    EXPECT_GT(drained.cycles, 4000U);
  }
}

TEST(Overload, ALighterLoadBesideItKeepsAllItsPackets) {
  const Hypercube cube(3);
  const auto light_beside = [&](Patience patience) {
    Experiment experiment = experiment_on(cube, {{.vnets = 2}});
    const TrafficSpec uniform{.pattern = make_pattern("uniform", cube, 1)};
    experiment.add(traffic_workload(
        "heavy", loaded({.rate = 8, .cycles = 2000, .patience = patience}, uniform)));
    NamedWorkload light = traffic_workload("light", loaded({.rate = 0.2, .cycles = 2000}, uniform));
    light.vnet = 1;
    experiment.add(light);
    const Results results = run(experiment);
    EXPECT_EQ(results[figures::kCycles] < 4000, patience == Patience::kUsual);
    EXPECT_EQ(results.workload("light")[figures::kUndeliveredPackets], 0U);
    return results.workload("light").attached<Measurement>()->tally.latency.histogram.bins();
  };
  EXPECT_EQ(light_beside(Patience::kUsual), light_beside(Patience::kFullDrain));
}

TEST(Overload, ASearchStopsInsideTheWindowOnlyIfTheLoadIsTooHigh) {
  // One channel in each router saturates far below the bound of 16/15.
  Study study{.rate = 1, .config = kOnePort, .spec = loaded({.patience = Patience::kUntilDecided})};
  const TrafficResult overloaded = study.run();
  EXPECT_TRUE(overloaded.saturated);
  EXPECT_LT(overloaded.measured.window, 8000U);
  EXPECT_NEAR(overloaded.offered, 1, 0.03);
  EXPECT_THAT(overloaded.verdict.failures, testing::IsEmpty());

  study.rate = 0.5;
  const TrafficResult searched = study.run();
  study.spec.patience = Patience::kFullDrain;
  EXPECT_TRUE(searched.settled && !searched.saturated);
  EXPECT_EQ(searched.latency.histogram.bins(), study.run().latency.histogram.bins());
}

TEST(Overload, DoesNotHideALostCredit) {
  Study study{.dimensions = 2,
              .rate = 16,
              .config = {.engine = Engine::kPins},
              .options = {.fault = Fault{Fault::Kind::kLoseCredit, {0, 0}, 100}},
              .spec = loaded({.warmup = 0, .cycles = 1000})};
  const TrafficResult result = study.run();
  EXPECT_GT(result.undelivered_packets, 0U);
  EXPECT_THAT(result.verdict.failures, testing::Contains(testing::HasSubstr("not conserved")));
}

TEST(LatencyParts, WaitsForCreditsInAnEmptyNetworkAreNotBlocking) {
  Study study{.dimensions = 8, .rate = 0.00005, .config = {.link = {.cycles = 8}}};
  study.spec = loaded({.cycles = 50'000}, {.kinds = {{18}}});
  const LatencyParts parts = study.run().parts;
  EXPECT_EQ(parts.blocked, 0);
  EXPECT_EQ(parts.serialization, 37);
}

struct SaturationSearch {
  TrafficResult knee;
  double rate = knee.all[figures::kSaturation];
};

SaturationSearch search_on(const char* network, const char* pattern, const Config& config,
                           TrafficSpec spec = {}) {
  const auto topology = make_topology(network);
  spec.pattern = make_pattern(pattern, *topology, config.seed);
  Experiment experiment = experiment_on(*topology, config);
  experiment.add(traffic_workload("traffic", spec));
  const Results results = find_saturation(experiment, "traffic");
  Results own = results.workload("traffic");
  own.attach(*results.attached<Observed>());
  return {TrafficResult(own)};
}

TEST(FindSaturation, FindsTheCapacityOfAChannelThatFewPacketsFill) {
  const SaturationSearch search = search_on("cube:4", "hotspot:0:1", kOnePort, {.kinds = {{64}}});
  EXPECT_LE(search.rate, 1.0 / 15);
  EXPECT_GT(search.rate, 0.9 / 15);
  EXPECT_TRUE(search.knee.settled && !search.knee.saturated);
  EXPECT_TRUE(search.knee.all[figures::kCurve].back()[figures::kSaturated]);
}

TEST(FindSaturation, SeesAHotspotThatFewSourcesFeel) {
  Config config = kOnePort;
  config.seed = 5;
  const double rate = search_on("cube:6", "hotspot", config).rate;
  EXPECT_LE(rate, 0.139);
  EXPECT_GT(rate, 0.125);
}

TEST(FindSaturation, LengthensItsRunsOnSlowLinks) {
  const TrafficResult knee = search_on("cube:1", "uniform", {.link = {.cycles = 1000}}).knee;
  EXPECT_TRUE(knee.settled && !knee.saturated);
  EXPECT_NEAR(knee.accepted / knee.offered, 1, 0.01);
  EXPECT_NEAR(knee.offered, 16.0 / 2002, 0.001);
}

}  // namespace
}  // namespace flitcube
