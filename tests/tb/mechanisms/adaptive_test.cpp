#include <gmock/gmock.h>

#include "tests/support/random_config.h"
#include "tests/support/refusal.h"
#include "tests/tb/mechanisms/loads.h"

namespace flitcube {
namespace {

Results adaptive_run(const char* name, const char* pattern, const char* routing, double rate,
                     Cycle cycles, const RouterConfig& router = {.vcs = 4, .adaptive = true}) {
  const auto network = make_topology(name, router.vcs);
  TrafficSpec spec = load_of(rate, 8, cycles);
  spec.routing = routing;
  return run_one(experiment_on(*network, {.router = router}),
                 traffic_in(0, "t", spec, *network, pattern));
}

// No rate above its bound is stable under `dor`.
TEST(AdaptiveRouting, CarriesAMultipleOfWhatDimensionOrderCanUnderTranspose) {
  for (const auto& [name, times, cycles] : {std::tuple("mesh:8x8", 2, 3000), {"cube:8", 5, 600}}) {
    const double bound =
        adaptive_run(name, "transpose", "dor", 0.01, 10)[figures::kSaturationBound];
    const Results own = adaptive_run(name, "transpose", "adaptive", times * bound, cycles);
    EXPECT_GT(own[figures::kAccepted], 0.99 * own[figures::kOffered]) << name;
    EXPECT_LT(own[figures::kLatency][figures::kMean], 50) << name;
  }
}

TEST(AdaptiveRouting, KeepsMostOfTheThroughputUnderUniformTraffic) {
  const double bound =
      adaptive_run("mesh:8x8", "uniform", "dor", 0.01, 10)[figures::kSaturationBound];
  const Results own = adaptive_run("mesh:8x8", "uniform", "adaptive", 0.76 * bound, 3000);
  EXPECT_GT(own[figures::kAccepted], 0.99 * own[figures::kOffered]);
  EXPECT_LT(own[figures::kLatency][figures::kMean], 60);
}

// A route of 17 hops would take three header flits.
TEST(AdaptiveRouting, TakesShortestWaysWithAHeaderOfOneFlit) {
  const Results own = adaptive_run("mesh:10x9", "bitcomp", "adaptive", 1e-5, 200'000);
  EXPECT_EQ(own[figures::kHopsMean],
            adaptive_run("mesh:10x9", "bitcomp", "dor", 1e-5, 200'000)[figures::kHopsMean]);
  EXPECT_DOUBLE_EQ(own[figures::kLatency][figures::kMean], 2 * own[figures::kHopsMean] + 10);
  EXPECT_EQ(own[figures::kBreakdown][figures::kBlocked], 0);
}

TEST(AdaptiveRouting, NeverDeadlocksWhenOverloadedBesideFixedRoutes) {
  for (std::uint64_t seed = 0; seed < 20 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Config config = with_mechanisms(random_config(random), random);
    config.router.adaptive = true;
    config.router.vcs = std::clamp(config.router.vcs, 2U, 3U);
    config.router.flit_bytes = std::max(config.router.flit_bytes, 2U);
    config.engine = seed % 8 == 0 ? Engine::kPins : Engine::kFast;
    const auto network = make_topology(one_of(random, {"cube:4", "mesh:4x4", "mesh:3x2x3"}));
    Experiment experiment = experiment_on(*network, config, {.eject_stall = 0.1});
    TrafficSpec spec = load_of(1.5, 2 + random.below(4), 300);
    experiment.add(traffic_in(random.below(config.router.vnets), "fixed", spec, *network));
    spec.routing = kAdaptiveRouting;
    experiment.add(traffic_in(0, "adaptive", spec, *network));
    EXPECT_THAT(run(experiment)[figures::kFailedChecks], testing::IsEmpty());
  }
}

TEST(AdaptiveRouting, IsRefusedWhereItCannotBeSafe) {
  const auto attempt = [](const char* name, const RouterConfig& router) {
    adaptive_run(name, "uniform", "adaptive", 0.1, 10, router);
  };
  for (const char* name : {"torus:4x4", "bh:2,2,2", "fattree:2,2"}) {
    EXPECT_REFUSED(attempt(name, {.vcs = 2, .adaptive = true}), "only on a cube or a mesh");
  }
  EXPECT_REFUSED(attempt("cube:3", {.adaptive = true}), "needs an escape channel");
  EXPECT_REFUSED(attempt("cube:3", {.vcs = 2}), "router.adaptive=true");
  EXPECT_REFUSED(attempt("mesh:3x3", {.flit_bytes = 1, .vcs = 2, .adaptive = true}), "one flit");
}

}  // namespace
}  // namespace flitcube
