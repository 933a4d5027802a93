#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/program.h"

namespace flitcube {
namespace {

nlohmann::json json_of(std::vector<std::string> arguments) {
  arguments.emplace_back("--json");
  const ProgramResult result = run_flitcube(arguments);
  EXPECT_EQ(result.status, 0) << result.err << result.out;
  return nlohmann::json::parse(result.out);
}

std::string shipped_graph(const std::string& name) {
  return "file:" + source_path("examples/networks/" + name);
}

TEST(TopologyCommand, DescribesANetwork) {
  const auto json = json_of({"topology", "--topology", "bh:4,3,2"});
  EXPECT_EQ(json["nodes"], 32);
  EXPECT_EQ(json["links"], 96);
  EXPECT_EQ(json["diameter"], 3);
  EXPECT_NEAR(json["mean_distance"].get<double>(), 2.193548, 1e-6);
  EXPECT_EQ(json["degrees"].dump(), R"([{"degree":5,"nodes":16},{"degree":7,"nodes":16}])");
}

TEST(TopologyCommand, FindsTheShippedMeshRoutedLikeXy) {
  const auto json =
      json_of({"topology", "--topology", shipped_graph("mesh-8x8.csv"), "--check-routes"});
  EXPECT_EQ(json["routes"]["hops_mean"], json["mean_distance"]);
  EXPECT_EQ(json["routes"]["busiest_channel"], 128);
  EXPECT_EQ(json["routes"]["acyclic"], true);
}

TEST(TopologyCommand, DrawsOnlyWorkingLinks) {
  const ScratchFolder folder;
  json_of(
      {"topology", "--topology", "cube:2", "--fail-link", "1-3", "--dot", folder.path("a.dot")});
  EXPECT_THAT(folder.read("a.dot"),
              testing::EndsWith("3 [label=\"3\\n11\"];\n  0 -- 1;\n  0 -- 2;\n  2 -- 3;\n}\n"));
}

TEST(TopologyCommand, NamesANodeThatIsCutOff) {
  const ProgramResult result =
      run_flitcube({"topology", "--topology", shipped_graph("mesh-8x8.csv"), "--fail-link", "7-6",
                    "--fail-link", "7-15"});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, testing::HasSubstr("node 7 is cut off"));
}

TEST(PlannedMigration, PassesOnEveryPairOfASmallBanyanHypercube) {
  const auto json = json_of({"verify", "--topology", "bh:4,3,2"});
  EXPECT_EQ(json["pairs"], 1334);
  EXPECT_EQ(json["failures"], 0);
}

TEST(PlannedMigration, PassesOnSamplesOfLargeAndDamagedNetworks) {
  for (const std::vector<std::string>& arguments : std::vector<std::vector<std::string>>{
           {"verify", "--sample", "20", "--topology", "bh:4,8,2"},
           {"verify", "--sample", "20", "--topology", "bh:4,4,4"},
           {"verify", "--sample", "200", "--topology", "cube:7", "--fail-link", "0-1",
            "--fail-link", "1-65", "--fail-link", "90-94"}}) {
    EXPECT_EQ(json_of(arguments)["failures"], 0);
  }
}

TEST(PlannedMigration, IsTheSameInModelAndRtl) {
  const auto json = json_of({"migrate", "--topology", "bh:4,3,2", "--from", "0-1:0**", "--to",
                             "1-2:1**", "--bytes", "256", "--engine", "cosim"});
  EXPECT_EQ(json["bytes_verified"], 8 * 256);
  EXPECT_EQ(json["blocked_cycles"], 0);
}

TEST(PlannedMigration, DeliversEveryByteUnderEveryStrategy) {
  for (const std::string strategy : {"multipath", "single", "ecube", "stepwise"}) {
    for (const char* to : {"1-3:*****", "3-5:*****"}) {
      const auto json =
          json_of({"migrate", "--topology", "bh:6,5,2", "--fail-link", "0-32", "--from",
                   "0-2:*****", "--to", to, "--strategy", strategy, "--bytes", "100"});
      EXPECT_EQ(json["bytes_verified"], 96 * 100);
      EXPECT_TRUE(strategy == "ecube" || json["blocked_cycles"] == 0) << strategy;
    }
  }
}

}  // namespace
}  // namespace flitcube
