#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/commands.h"

namespace flitcube {
namespace {

using nlohmann::json;

ProgramResult run_on_example(const std::string& name, std::vector<std::string> arguments = {}) {
  arguments.insert(arguments.begin(),
                   {"compact", "--layout", source_path("examples/layouts/" + name + ".csv")});
  return run_flitcube(arguments);
}

// Of a run in which nothing blocked and every byte arrived.
json clean_run(const std::string& name, std::vector<std::string> arguments = {}) {
  arguments.emplace_back("--json");
  const ProgramResult result = run_on_example(name, arguments);
  EXPECT_EQ(result.status, 0) << result.err;
  json fields = json::parse(result.out);
  EXPECT_EQ(fields.at("ok"), true);
  EXPECT_EQ(fields.at("blocked_cycles"), 0);
  return fields;
}

TEST(CompactCommand, FreesTheLargestSubcubeThatTheNasaLayoutsAllow) {
  for (const auto& [name, nodes] : std::vector<std::pair<std::string, int>>{
           {"nasa-waiting-16", 16}, {"nasa-waiting-64", 64}, {"nasa-busy-waiting-64", 64}}) {
    for (const std::string schedule : {"serial", "concurrent"}) {
      const json fields = clean_run(name, {"--schedule", schedule, "--bytes", "4KiB"});
      EXPECT_EQ(fields.at("largest_free"), nodes);
      EXPECT_EQ(fields.at("schedule"), schedule);
      EXPECT_EQ(fields.at("jobs_moved"), fields.at("moves").size());
      EXPECT_EQ(fields.at("layout").size(), fields.at("layout_before").size());
    }
  }
}

TEST(CompactCommand, ConcurrentTakesUnderAFifthOfSerialAndNearsTheCutBound) {
  const json serial = clean_run("synthetic-10-cube", {"--schedule", "serial", "--bytes", "16KiB"});
  const json concurrent = clean_run("synthetic-10-cube", {"--bytes", "16KiB"});
  EXPECT_EQ(concurrent.at("largest_free"), 512);
  EXPECT_EQ(serial.at("largest_free"), 512);
  const double cycles = concurrent.at("cycles");
  EXPECT_LT(5 * cycles, serial.at("cycles").get<double>());
  EXPECT_LT(cycles, 1.5 * concurrent.at("bound_cycles").get<double>());
}

TEST(CompactCommand, TellsANewcomerWhatHappened) {
  const ProgramResult result = run_on_example("nasa-waiting-16", {"--topology", "cube:7"});
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.out, testing::HasSubstr("8 -> 16 nodes"));
  EXPECT_THAT(result.out, testing::HasSubstr("111**** is free."));
  EXPECT_THAT(result.out, testing::HasSubstr("Nothing blocked, and every byte arrived."));
}

TEST(CompactCommand, MovesOnlyWhatAWaitingJobNeeds) {
  EXPECT_EQ(clean_run("nasa-waiting-16", {"--for", "8"}).at("jobs_moved"), 0);
  const json fields = clean_run("synthetic-10-cube", {"--for", "50", "--bytes", "1KiB"});
  EXPECT_EQ(fields.at("largest_free"), 64);
  EXPECT_LE(fields.at("bytes_verified"), 16 * 1024);
}

TEST(CompactCommand, SaysWhyAWaitingJobCannotFit) {
  expect_refusal(run_on_example("nasa-waiting-16", {"--for", "17"}), "17 nodes are idle");
}

TEST(CompactCommand, WorksOnABanyanHypercubeAndAroundFailedLinks) {
  for (const std::string schedule : {"serial", "concurrent"}) {
    const json fields = clean_run(
        "banyan", {"--topology", "bh:4,3,2", "--schedule", schedule, "--fail-link", "4-5"});
    EXPECT_GT(fields.at("largest_free"), fields.at("largest_free_before"));
    EXPECT_EQ(clean_run("nasa-waiting-16", {"--schedule", schedule, "--fail-link", "112-48",
                                            "--fail-link", "4-5", "--bytes", "4KiB"})
                  .at("largest_free"),
              16);
  }
}

}  // namespace
}  // namespace flitcube
