#include <gmock/gmock.h>

#include "sw/base/receipt.h"
#include "sw/base/send_queue.h"
#include "sw/planner/move_plan.h"
#include "sw/topology/make_topology.h"
#include "tb/workloads/traffic/saturation_bound.h"
#include "tests/support/networks.h"
#include "tests/support/random_config.h"
#include "tests/support/refusal.h"
#include "tests/tb/traffic/study.h"

namespace flitcube {
namespace {

TEST(SendQueue, CountsWaitingFlitsAndMissingCredits) {
  const Hypercube cube(2);
  for (const Engine engine : {Engine::kFast, Engine::kPins}) {
    const auto after_three_packets = [&](unsigned link_cycles) {
      Fabric fabric(cube, {.link = {.cycles = link_cycles}, .engine = engine});
      Workload owner;
      const Route route{{1}};
      for (unsigned packet = 0; packet < 3; ++packet) fabric.inject(owner, {0, 2, route, 31});
      EXPECT_EQ(fabric.send_queue({0, 1}), (SendQueue{96, 0, 0}));
      fabric.run(1);
      EXPECT_EQ(fabric.send_queue({0, 1}), (SendQueue{64, 32, 0}));
      fabric.run();
      EXPECT_EQ(fabric.send_queue({0, 0}), SendQueue{});
      return fabric.send_queue({0, 1});
    };
    EXPECT_EQ(after_three_packets(1), (SendQueue{0, 96, 0}));
    // The link then carries 8 flits in 16 cycles, and two buffers take the first 16 at once.
    EXPECT_NEAR(after_three_packets(7).stalled_cycles, 64 - 16, 8);
  }
}

TEST(Receipts, ComeBackAfterATripAndTellOfWaits) {
  const auto tree = make_topology("fattree:2,2");
  // Before a separate allocator a head stands for a cycle, though it has no head cycles.
  for (const auto& [engine, allocator] : {std::pair{Engine::kFast, VcAllocator::kCombined},
                                          {Engine::kPins, VcAllocator::kCombined},
                                          {Engine::kFast, VcAllocator::kSeparate}}) {
    Fabric fabric(*tree, {.router = {.stages = 2, .vc_allocator = allocator},
                          .link = {.cycles = 3},
                          .engine = engine});
    struct Owner final : Workload {
      void on_delivery(const Delivery& delivery) override { deliveries.push_back(delivery); }
      std::vector<Delivery> deliveries;
    } owner;
    EXPECT_TRUE(fabric.receipts(0).empty());
    for (const NodeId source : {0, 1}) fabric.inject(owner, {source, 3, tree->route(source, 3), 7});
    fabric.run();
    ASSERT_EQ(owner.deliveries.size(), 2U);
    const Delivery first = owner.deliveries[0];
    const Delivery second = owner.deliveries[1];
    EXPECT_TRUE(fabric.receipts(second.source).empty());

    fabric.wake_at(fabric.now() + 100, owner);
    fabric.run();
    ASSERT_EQ(fabric.receipts(first.source).size(), 1U);
    const Receipt receipt = fabric.receipts(first.source)[0];
    EXPECT_EQ(receipt.route, tree->route(first.source, 3));
    EXPECT_EQ(receipt.cycles + first.flits - 1, first.delivered - first.injected);
    EXPECT_EQ(receipt.cycles, fabric.config().node.inject_cycles + receipt.trip);
    EXPECT_EQ(receipt.known_from, first.delivered + receipt.trip);
    ASSERT_EQ(fabric.receipts(second.source).size(), 1U);
    EXPECT_EQ(fabric.receipts(second.source)[0].cycles,
              receipt.cycles + second.delivered - first.delivered);
  }
}

TEST(Ugal, ReadsReceiptsAlikeOnEveryEngine) {
  Random random(1);
  for (const char* name : {"dragonfly:2,3,1", "fattree:4,2", "torus:5x4", "flatfly:3,2,2"}) {
    const auto network = make_topology(name, 2);
    Config config = random_config(random);
    config.router.vcs = std::clamp(config.router.vcs, 2U, 4U);
    config.router.flit_bytes = std::max(config.router.flit_bytes, 16U);
    config.link = {std::min(config.link.cycles, 4U)};
    config.node.inject_cycles = config.node.eject_cycles = 1;
    TrafficSpec spec = loaded({.warmup = 0, .cycles = 400},
                              {.pattern = make_pattern("randperm", *network, 1),
                               .kinds = {{std::min(config.packet_limit_flits(), 4U)}},
                               .routing = "ugal"});
    spec.rate = 0.7;
    const auto run = [&](Engine engine, bool books_ahead) {
      config.engine = engine;
      config.skip = books_ahead;
      const TrafficResult result = measure_traffic(Fabric(*network, config), spec);
      EXPECT_THAT(result.verdict.failures, testing::IsEmpty()) << name;
      return std::tuple(result.hops_mean, result.latency.batches.mean(), result.cycles);
    };
    const auto booked = run(Engine::kFast, true);
    EXPECT_EQ(run(Engine::kFast, false), booked) << name;
    EXPECT_EQ(run(Engine::kPins, true), booked) << name;
  }
}

TrafficResult ugal_on_cube(const char* pattern, double rate) {
  return Study{.dimensions = 6,
               .pattern = pattern,
               .rate = rate,
               .config = {{.vcs = 4}},
               .spec = loaded({.warmup = 1000, .cycles = 1500}, {.routing = "ugal"})}
      .run();
}

TEST(Ugal, CarriesTwiceWhatDimensionOrderCanUnderTranspose) {
  const TrafficResult result = ugal_on_cube("transpose", 0.5);
  EXPECT_LT(result.latency.batches.mean(), 60);
  EXPECT_GT(result.hops_mean, 4);
  EXPECT_EQ(result.all.find(figures::kSaturationBound), nullptr);
}

TEST(Ugal, StaysDirectWhereValiantWouldSaturate) {
  EXPECT_EQ(ugal_on_cube("bitcomp", 0.9).parts.blocked, 0);
  EXPECT_NEAR(ugal_on_cube("uniform", 1.2).hops_mean, 3, 0.05);
}

TEST(Ugal, ChoosesAlikeOnEveryEngine) {
  Random random(1);
  unsigned adapted = 0;
  for (unsigned draw = 0; draw < 12; ++draw) {
    Study study{.pattern = draw % 2 == 0 ? "transpose" : "hotspot:0:0.8",
                .rate = 0.9,
                .config = draw < 2 ? Config{} : random_config(random),
                .spec = loaded({.warmup = 0, .cycles = 250}, {.routing = "ugal"})};
    RouterConfig& router = study.config.router;
    router.vcs = std::clamp(router.vcs, 2U, 4U);
    router.flit_bytes = std::max(router.flit_bytes, 8U);
    study.config.link = {std::min(study.config.link.cycles, 4U)};
    study.config.node.inject_cycles = study.config.node.eject_cycles = 1;
    study.spec.kinds = {{std::min(study.config.packet_limit_flits(), 6U)}};
    const auto run = [&](Engine engine, bool books_ahead) {
      study.config.engine = engine;
      study.config.skip = books_ahead;
      const TrafficResult result = study.run();
      EXPECT_THAT(result.verdict.failures, testing::IsEmpty()) << draw;
      return std::tuple(result.hops_mean, result.latency.batches.mean(), result.cycles,
                        result.verdict.counters.blocked_cycles);
    };
    const auto booked = run(Engine::kFast, true);
    EXPECT_EQ(run(Engine::kFast, false), booked) << draw;
    EXPECT_EQ(run(Engine::kPins, true), booked) << draw;
    study.spec.routing = "dor";
    adapted += get<0>(run(Engine::kFast, true)) != get<0>(booked) ? 1 : 0;
  }
  EXPECT_GE(adapted, 8U);
}

TEST(SaturationBound, FollowsPlannedRoutes) {
  Random random(1);
  const std::array<std::unique_ptr<Topology>, 2> networks{
      make_topology("bh:3,2,2"), with_random_failures("cube:4", 4, random)};
  for (const auto& network : networks) {
    for (const char* pattern : {"uniform", "randperm"}) {
      Fabric fabric(*network, {{.flit_bytes = 8, .vcs = 2}});
      TrafficSpec spec = loaded(
          {.cycles = 20'000},
          {.pattern = make_pattern(pattern, *network, 1), .kinds = {{2}}, .routing = "minimal"});
      spec.rate = 0.3 * saturation_bound(fabric, spec).value();
      const TrafficResult result = measure_traffic(fabric, spec);
      EXPECT_NEAR(std::ranges::max(result.channels, {}, &ChannelLoad::use).use, 0.305, 0.015);
    }
  }
}

}  // namespace
}  // namespace flitcube
