#include <gmock/gmock.h>

#include <map>
#include <nlohmann/json.hpp>

#include "tests/support/program.h"

namespace flitcube {
namespace {

nlohmann::json all_reduce(std::vector<std::string> words) {
  words.insert(words.begin(), {"collective", "--json", "--op", "all-reduce"});
  const ProgramResult result = run_flitcube(words);
  EXPECT_EQ(result.status, 0) << result.err;
  return nlohmann::json::parse(result.out);
}

TEST(CollectiveCommand, ChoosesTheAlgorithmByTheJob) {
  EXPECT_EQ(all_reduce({"--on", "1x0xx"})["algorithm"], "cube");
  EXPECT_EQ(all_reduce({"--topology", "bh:2,2,2", "--on", "1-1:xx"})["algorithm"], "cube");
  EXPECT_EQ(all_reduce({"--topology", "mesh:4x4"})["algorithm"], "ring");
  EXPECT_EQ(all_reduce({"--topology", "cube:3", "--fail-link", "0-1"})["algorithm"], "ring");
  EXPECT_EQ(all_reduce({"--on", "101"})["cycles"], 0);
}

TEST(CollectiveCommand, ShowsThatSmallMessagesWantAnotherAlgorithm) {
  const auto fastest = [](const std::string& topology, const std::string& bytes) {
    const auto result = all_reduce({"--topology", topology, "--bytes", bytes, "--compare"});
    std::map<std::uint64_t, std::string> by_cycles;
    for (const auto& run : result["algorithms"]) by_cycles[run["cycles"]] = run["algorithm"];
    return by_cycles.begin()->second;
  };
  EXPECT_EQ(fastest("cube:4", "8"), "butterfly");
  EXPECT_EQ(fastest("cube:4", "16KiB"), "cube");
  EXPECT_EQ(fastest("mesh:5x5", "8"), "tree");
  EXPECT_EQ(fastest("mesh:5x5", "16KiB"), "ring");
}

TEST(CollectiveCommand, TakesTheSameCyclesOnEveryEngine) {
  const auto cycles = [](const std::string& engine) {
    return all_reduce({"--topology", "cube:4", "--bytes", "1001", "--engine", engine})["cycles"];
  };
  EXPECT_EQ(cycles("fast"), cycles("cosim"));
}

}  // namespace
}  // namespace flitcube
