#include <cmath>

#include "sw/planner/move_plan.h"
#include "sw/topology/make_topology.h"
#include "tb/migration/replan.h"
#include "tests/app/firmware/on_cores.h"
#include "tests/app/firmware/random_move.h"

namespace flitcube {
namespace {

class LiveMoves : public ExperimentFiles {
 protected:
  // Four nodes, each with four paths that together carry 16 bytes a cycle.
  const std::string apart_ = "migrate --from 0000xx --to 1111xx ";
};

TEST_F(LiveMoves, GiveEveryByteInTheSameCyclesOnPinsAndOnBothCores) {
  Random random(1);
  for (int trial = 0; trial < 60; ++trial) {
    std::string line = random_move(random, false) + " --live";
    line += one_of(random, {" --bytes 0", " --bytes 70", " --bytes 3001", " --bytes 3001"});
    line += one_of(random, {" --page-bytes 32", " --page-bytes 256", ""});
    line += one_of(random, {" --dirty-rate 0.3", " --dirty-rate 2", " --dirty-rate 30"});
    if (trial % 6 == 0) line += " --set node.core=rv32";
    const nlohmann::json fast = json_of(line);
    const nlohmann::json pins = json_of(line + " --engine pins");
    for (const char* key : {"cycles", "downtime", "each_round", "bytes_verified"}) {
      EXPECT_EQ(fast.at(key), pins.at(key)) << key << " of " << line;
    }
  }
}

TEST(LiveMove, ThatLosesADirtyBitIsCaught) {
  const auto cube = make_topology("cube:3");
  const auto failures = [&](std::optional<std::uint32_t> untracked) {
    const Geometry geometry = cube->geometry().value();
    Fabric fabric(*cube, {});
    Migration migration =
        migration_of(plan_move(*cube, parse_partition(geometry, "00x"),
                               parse_partition(geometry, "11x"), Strategy::kMultipath),
                     4096);
    migration.live = {.page_bytes = 256, .dirty_rate = 50, .untracked_page = untracked};
    replan(fabric, migration);
    return migrate(fabric, migration).verdict.failures;
  };
  EXPECT_THAT(failures(std::nullopt), testing::IsEmpty());
  EXPECT_THAT(failures(1), testing::ElementsAre(testing::ContainsRegex("byte 25. of the image")));
}

// Of W pages that are written at random, w a cycle, T cycles leave W(1 - exp(-wT/W)) dirty.
TEST_F(LiveMoves, HaveTheRoundsOfTheModel) {
  constexpr int kSeeds = 20;
  constexpr double kPages = 1024;
  constexpr double kCyclesAPage = 256.0 / 16;
  constexpr double kWritesACycle = 9.0 / 256;
  std::array<double, 4> mean_pages{};
  for (int seed = 0; seed < kSeeds; ++seed) {
    const nlohmann::json rounds = json_of(
        apart_ + fmt::format("--live --bytes 256KiB --page-bytes 256 --dirty-rate 9 --seed {}",
                             seed))["each_round"];
    for (std::size_t round = 0; round < mean_pages.size(); ++round) {
      mean_pages[round] += rounds.at(round)["pages"].get<double>() / 4 / kSeeds;
    }
  }
  double expected = kPages;
  for (const double pages : mean_pages) {
    EXPECT_GT(expected, 100);
    EXPECT_NEAR(pages / expected, 1, 0.1);
    // A page has a header and a placement besides its 64 flits, unless it follows its neighbour.
    const double headers = expected * (1 - expected / kPages) * 2 / 4;
    expected =
        kPages * (1 - std::exp(-kWritesACycle * (expected * kCyclesAPage + headers) / kPages));
  }
}

TEST_F(LiveMoves, StandStillForUnderATwentiethAtAThirdOfThePathsRate) {
  const double plain = json_of(apart_ + "--bytes 256KiB")["cycles"];
  for (int seed = 0; seed < 10; ++seed) {
    const nlohmann::json live =
        json_of(apart_ + fmt::format("--bytes 256KiB --live --dirty-rate 5.34 --seed {}", seed));
    EXPECT_LT(live["downtime"], plain / 20);
    EXPECT_GT(live["live_rounds"], 3);
    EXPECT_GT(live["bytes_sent"], 1.3 * 4 * 256 * 1024);
    EXPECT_EQ(live["blocked_cycles"], 0);
  }
}

TEST_F(LiveMoves, EndWhenTheJobOutrunsThePaths) {
  const nlohmann::json live = json_of(
      apart_ + "--live --dirty-rate 1000 --set node.suspend_cycles=70 --set node.resume_cycles=30");
  EXPECT_EQ(live["live_rounds"], 2);
  EXPECT_EQ(live["downtime"], live["each_round"][1]["cycles"].get<int>() + 100);
  EXPECT_EQ(live["cycles"],
            live["each_round"][0]["cycles"].get<int>() + live["downtime"].get<int>());
}

TEST_F(LiveMoves, SurviveTheDeathOfANodesOnlyPath) {
  const nlohmann::json live = json_of(
      "migrate --from 00x --to 01x --strategy single --live --dirty-rate 0.5 --fail-link 0-2@900");
  EXPECT_GT(live["detours"], 1);
  EXPECT_EQ(live["bytes_verified"], 2 * 65536);
}

TEST_F(LiveMoves, KeepAnExperimentsJobRunningUntilTheLastRound) {
  const auto study = [&](const std::string& move) {
    return run(R"(
        topology = "cube:4"
        [job.train]
        on = "00xx"
        steps = 40
        step = [{ compute = 300 }, { op = "all-reduce", bytes = "1KiB" }]
        [job.other]
        on = "10x0"
        step = [{ compute = 90000 }]
        )" + move)["workloads"];
  };
  for (const char* move :
       {"[migrate.away]\njob = 'train'\nto = '11xx'\nat = 1000\n", "[compact.away]\nat = 1000\n"}) {
    const nlohmann::json plain = study(move);
    const nlohmann::json live = study(move + std::string("live = true\ndirty-rate = 1"));
    const auto downtime = [](const nlohmann::json& all) {
      return all["train"]["downtime"].get<int>() + all["other"]["downtime"].get<int>();
    };
    EXPECT_LT(10 * downtime(live), downtime(plain)) << move;
    EXPECT_EQ(live["train"]["steps"], 40);
  }
}

TEST_F(LiveMoves, RefuseWhatTheyCannotDo) {
  for (const auto& [options, cause] : std::initializer_list<std::pair<std::string, std::string>>{
           {"--dirty-rate 1", "is for --live"},
           {"--live --page-bytes 1000", "power of two"},
           {"--live --dirty-rate 2000", "at most one page"},
           {"--live --strategy stepwise", "cannot be stepwise"}}) {
    expect_refusal(run_line(apart_ + options), cause);
  }
}

}  // namespace
}  // namespace flitcube
