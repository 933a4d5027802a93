#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/commands.h"

namespace flitcube {
namespace {

nlohmann::json all_reduce(const Words& more) {
  return json_of_line("collective --op all-reduce", more);
}

TEST(CollectiveCommand, TakesTheFastestAlgorithmForTheNetworkAndTheSize) {
  const auto chosen = [](const std::string& topology, const std::string& bytes) {
    const auto result = all_reduce({"--topology", topology, "--bytes", bytes, "--compare"});
    EXPECT_GE(result["algorithms"].size(), 3);
    for (const auto& run : result["algorithms"]) EXPECT_LE(result["cycles"], run["cycles"]);
    return result["algorithm"];
  };
  EXPECT_EQ(chosen("cube:4", "8"), "butterfly");
  EXPECT_EQ(chosen("cube:4", "16KiB"), "cube");
  EXPECT_EQ(chosen("mesh:5x5", "8"), "tree");
  EXPECT_EQ(chosen("mesh:7", "16KiB"), "ring");
  EXPECT_EQ(all_reduce({"--on", "101"})["cycles"], 0);
}

TEST(CollectiveCommand, SendsDirectlyWhereEveryPairHasALink) {
  std::string links = "a,b\n";
  for (unsigned a = 0; a < 8; ++a) {
    for (unsigned b = 0; b < a; ++b) links += std::to_string(a) + "," + std::to_string(b) + "\n";
  }
  const ScratchFolder folder;
  const ProgramResult run =
      run_flitcube({"collective", "--json", "--op", "all-to-all", "--bytes", "64KiB", "--topology",
                    "file:" + folder.write("full-8.csv", links)});
  const auto result = nlohmann::json::parse(run.out);
  EXPECT_EQ(result["algorithm"], "direct");
  EXPECT_EQ(result["cycles"], 16'390);
  EXPECT_EQ(result["bytes_verified"], 8 * 8 * 65'536);
}

nlohmann::json broadcast(const Words& more, bool multicasts) {
  const std::string value = multicasts ? "true" : "false";
  return json_of_line("collective --op broadcast --set router.multicast=" + value, more);
}

TEST(CollectiveCommand, BroadcastsByMulticastOrAsCopies) {
  const auto copies = broadcast({"--topology", "mesh:8", "--algorithm", "direct"}, false);
  EXPECT_EQ(copies["messages"], 7);
  EXPECT_GT(copies["cycles"], 7 * 1024);
  const auto multicast = broadcast({"--topology", "mesh:8"}, true);
  EXPECT_EQ(multicast["algorithm"], "direct");
  EXPECT_EQ(multicast["messages"], 1);
  EXPECT_LT(multicast["cycles"], 1.05 * 1024);
  EXPECT_EQ(multicast["bytes_verified"], 8 * 4096);
  // It puts the whole vector on each of the root's links, and `cube` only a part.
  EXPECT_EQ(broadcast({"--topology", "cube:3"}, true)["algorithm"], "cube");
}

TEST(CollectiveCommand, CutsAMulticastIntoRoutesThatTheFirmwareTakes) {
  const auto result = broadcast({"--topology", "mesh:24x24", "--bytes", "2000", "--algorithm",
                                 "direct", "--set", "router.flit_bytes=2", "--set", "router.vcs=2"},
                                true);
  EXPECT_EQ(result["bytes_verified"], 24 * 24 * 2000);
  EXPECT_LT(result["messages"], 20);
}

TEST(CollectiveCommand, KeepsToTheLinksOfASubcubeUnlessTold) {
  const auto result = all_reduce({"--on", "1x0xx", "--bytes", "32", "--routing", "valiant", "--set",
                                  "router.vcs=2", "--set", "node.startup_cycles=500", "--compare"});
  EXPECT_EQ(result["algorithm"], "butterfly");
  EXPECT_EQ(result["algorithms"].back()["algorithm"], "direct");
  EXPECT_LT(result["algorithms"].back()["cycles"], result["cycles"]);
}

TEST(CollectiveCommand, ComparesTheAlgorithmsThatCanRun) {
  const ProgramResult run = run_flitcube(
      {"collective", "--op", "broadcast", "--bytes", "4", "--topology", "mesh:257", "--compare"});
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(run.out + run.err, testing::HasSubstr("direct cannot run: the route from node 0"));
}

TEST(CollectiveCommand, AJobNamesTheAlgorithmOfEachPart) {
  const ScratchFolder folder;
  const std::string file = folder.write("job.toml", R"(topology = "cube:4"
[job.a]
step = [{ op = "all-reduce", bytes = "16KiB" }, { compute = 5 },
        { op = "all-gather", bytes = 10, algorithm = "direct" }]
)");
  const auto job =
      nlohmann::json::parse(run_flitcube({"run", file, "--json"}).out)["workloads"]["a"];
  EXPECT_EQ(job["algorithm"], "cube, direct");
  EXPECT_EQ(job["bytes_verified"], 16 * (16'384 + 160));
}

TEST(CollectiveCommand, TakesTheSameCyclesOnEveryEngine) {
  const auto cycles = [](const std::string& engine) {
    return all_reduce({"--topology", "cube:4", "--bytes", "1001", "--engine", engine})["cycles"];
  };
  EXPECT_EQ(cycles("fast"), cycles("cosim"));
}

}  // namespace
}  // namespace flitcube
