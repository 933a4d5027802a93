#include "tb/measure/statistics.h"

#include <gmock/gmock.h>

#include <cmath>

#include "tests/tb/traffic/study.h"

namespace flitcube {
namespace {

TEST(LatencyHistogram, GivesExactPercentilesOfShortLatencies) {
  LatencyHistogram histogram;
  for (Cycle latency = 1; latency <= 2000; ++latency) histogram.add(latency);
  EXPECT_EQ(histogram.percentile(0.5), 1000U);
  EXPECT_EQ(histogram.percentile(0.99), 1980U);
  EXPECT_EQ(histogram.max(), 2000U);
}

TEST(LatencyHistogram, IsWithinATenthOfAPercentOfLongOnes) {
  for (Cycle latency = 2047; latency < kMaxCycle; latency += latency / 3) {
    LatencyHistogram histogram;
    histogram.add(latency);
    EXPECT_LE(histogram.percentile(0.5), latency);
    EXPECT_GE(histogram.percentile(0.5), latency - latency / 1000);
  }
}

TEST(BatchMeans, EqualBatchesGiveStudentsInterval) {
  BatchMeans batches;
  batches.add(0, 10);
  EXPECT_FALSE(batches.ci95());
  for (unsigned batch = 1; batch < 10; ++batch) batches.add(batch, batch % 2 == 0 ? 10 : 16);
  EXPECT_DOUBLE_EQ(batches.mean(), 13);
  EXPECT_NEAR(batches.ci95().value(), 2.262, 0.001);
}

TEST(ConfidenceInterval, CoversTheLongRunMeanAtLowAndHighLoad) {
  Study study{.dimensions = 3};
  study.config.router.ports = Ports::kOne;
  study.rate = 1;
  const double saturation = study.run().accepted;
  for (const double share : {0.2, 0.8}) {
    study.rate = share * saturation;
    Study long_run = study;
    long_run.config.seed = 0;
    long_run.spec.cycles = 1'000'000;
    const double mean = long_run.run().latency.batches.mean();
    int covered = 0;
    for (study.config.seed = 1; study.config.seed <= 100; ++study.config.seed) {
      const TrafficResult result = study.run();
      const BatchMeans& batches = result.latency.batches;
      if (std::abs(batches.mean() - mean) <= batches.ci95().value()) ++covered;
      EXPECT_FALSE(result.saturated);
    }
    EXPECT_GE(covered, 88) << share;
  }
}

}  // namespace
}  // namespace flitcube
