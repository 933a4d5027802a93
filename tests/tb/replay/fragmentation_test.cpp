#include "tb/replay/fragmentation.h"

#include <gmock/gmock.h>

#include "sw/base/input_error.h"
#include "tb/replay/compactor.h"

namespace flitcube {
namespace {

constexpr Geometry kTenCube{1, 10, 1};
constexpr Geometry kTallNetwork{8, 7, 1};
constexpr JobSizes kUpTo256{JobSizes::Kind::kUniform, 256};

FragmentationEstimate standard_runs(const Geometry& geometry, const std::string& allocator) {
  return measure_fragmentation({geometry, allocator, standard_job_sizes(1024)}, nullptr).overall;
}

// The paper's section 6. It names no workload, so it can be met only roughly.
TEST(Fragmentation, ComesWithinThreePointsOfThePaper) {
  const Fragmentation cube = standard_runs(kTenCube, "buddy").mean;
  EXPECT_NEAR(cube.internal, 0.26, 0.03);
  EXPECT_NEAR(cube.external, 0.21, 0.03);
  const Fragmentation banyan = standard_runs(kTallNetwork, "cbfa-cbfr").mean;
  EXPECT_NEAR(banyan.internal, 0.10, 0.03);
  EXPECT_NEAR(banyan.external, 0.50, 0.03);
}

TEST(Fragmentation, BestFitWithCompactionPutsTheBanyanHypercubeAhead) {
  const auto total = [](const Geometry& geometry, const std::string& allocator) {
    Compactor free;
    return measure_fragmentation({geometry, allocator, {kUpTo256}}, &free).overall.mean.total;
  };
  EXPECT_LE(total(kTallNetwork, "best-fit"), 0.31);
  EXPECT_GT(total(kTenCube, "buddy"), 0.31);
}

TEST(Fragmentation, ConfidenceIntervalsCoverTheTrueValue19TimesIn20) {
  // Requests for 1 to 8 nodes are granted 1, 2, 4, 4, 8, 8, 8 and 8.
  constexpr double kInternal = 1 - 36.0 / 43;
  int covered = 0;
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    const FragmentationEstimate estimate =
        measure_fragmentation({{1, 4, 1}, "buddy", {{JobSizes::Kind::kUniform, 8}}, 500, seed},
                              nullptr)
            .overall;
    if (std::abs(estimate.mean.internal - kInternal) <= estimate.ci95.internal) ++covered;
  }
  EXPECT_NEAR(covered, 380, 12);
}

TEST(Fragmentation, RefusesARunThatNeverFillsTheMachine) {
  const FragmentationExperiment few{kTenCube, "buddy", {{JobSizes::Kind::kUniform, 2}}, 100};
  EXPECT_THAT([&] { measure_fragmentation(few, nullptr); },
              testing::ThrowsMessage<TooFewJobs>(testing::HasSubstr("never fill the machine")));
}

TEST(JobSizes, AreReadInAnyLetterCaseAndMustFitTheMachine) {
  EXPECT_EQ(to_string(parse_job_sizes("Uniform: 64", "sizes", 64)), "uniform:64");
  EXPECT_EQ(to_string(parse_job_sizes("exponential:2.5", "sizes", 64)), "exponential:2.5");
  for (const char* text : {"uniform", "uniform:0", "uniform:65", "exponential:65", "normal:4"}) {
    EXPECT_THROW(parse_job_sizes(text, "sizes", 64), InputError) << text;
  }
}

}  // namespace
}  // namespace flitcube
