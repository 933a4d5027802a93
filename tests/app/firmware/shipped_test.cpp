// The shipped firmware on the core rv32.
#include "tests/app/firmware/on_cores.h"
#include "tests/app/firmware/random_move.h"

namespace flitcube {
namespace {

class ShippedFirmware : public ExperimentFiles {
 protected:
  static nlohmann::json timed(const std::string& line) {
    return json_of(line + " --set node.core=rv32");
  }

  static void expect_same_on(const char* engine, const std::string& line) {
    const nlohmann::json fast = timed(line);
    EXPECT_FALSE(fast.contains("plain_routers_for"));
    const nlohmann::json other = timed(line + " --engine " + engine);
    for (const char* key : {"cycles", "firmware", "bytes_verified", "blocked_cycles"}) {
      EXPECT_EQ(fast.at(key), other.at(key)) << key << " of " << line;
    }
  }
};

TEST_F(ShippedFirmware, MovesRandomJobsInTheSameCyclesOnPins) {
  Random random(1);
  for (int trial = 0; trial < 40; ++trial) {
    expect_same_on("pins",
                   random_move(random, true) + " --bytes " + one_of(random, {"0", "3", "900"}));
  }
}

TEST_F(ShippedFirmware, CompactsAndRunsCollectivesInTheSameCyclesOnEveryEngine) {
  const std::string layout =
      folder_.write("jobs.csv", "job,partition\na,000x\nb,01x1\nc,1010\nd,11xx\n");
  for (const char* engine : {"pins", "rtl", "cosim"}) {
    expect_same_on(engine, "migrate --from 00xx --to x1x0 --bytes 500");
    expect_same_on(engine, "compact --bytes 500 --layout " + layout);
    expect_same_on(engine, "collective --topology cube:4 --on 00xx --op all-reduce --bytes 64");
  }
}

TEST_F(ShippedFirmware, TakesTheCollectiveAlgorithmThatIsFastestWithItsOwnTime) {
  for (const char* operation : {"broadcast", "scatter", "gather", "all-gather", "reduce-scatter",
                                "all-reduce", "all-to-all"}) {
    const std::string line =
        fmt::format("collective --topology cube:3 --bytes 200 --op {}", operation);
    const nlohmann::json all = timed(line + " --compare");
    ASSERT_GT(all["algorithms"].size(), 1);
    for (const auto& rival : all["algorithms"]) EXPECT_LE(all["cycles"], rival["cycles"]) << line;
  }
}

TEST_F(ShippedFirmware, NeedsAtMostTwoThousandInstructionsForFourPaths) {
  Random random(2);
  for (int moves = 0; moves < 60;) {
    const nlohmann::json move =
        timed(fmt::format("migrate --bytes 1KiB --from {} --to {}", random_subcube(random, 6, 2),
                          random_subcube(random, 6, 2)));
    if (move["paths_per_node"] != 4) continue;
    ++moves;
    EXPECT_THAT(move["firmware"]["instructions"].get<int>(),
                testing::AllOf(testing::Gt(500), testing::Le(2000)));
  }
}

TEST_F(ShippedFirmware, MakesOnePathTheBetterForSmallImages) {
  const auto cycles = [](const std::string& options) {
    return timed("migrate --from 0000xx --to 0xx100 " + options)["cycles"];
  };
  EXPECT_LT(cycles("--bytes 1KiB --strategy single"), cycles("--bytes 1KiB"));
  EXPECT_GT(cycles("--bytes 64KiB --strategy single"), cycles("--bytes 64KiB"));
}

TEST(IdealCore, IsSaidToTakeNoTime) {
  EXPECT_THAT(run_flitcube({"migrate", "--from", "0x", "--to", "1x"}).out,
              testing::HasSubstr("Firmware time is not counted"));
}

}  // namespace
}  // namespace flitcube
