#include <gmock/gmock.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "sw/tools/shell_line.h"
#include "tests/support/commands.h"
#include "tests/support/swf_line.h"

namespace flitcube {
namespace {

nlohmann::json replay_example(std::vector<std::string> options) {
  options.insert(options.begin(), {"replay", source_path("examples/logs/synthetic.swf")});
  return json_of_words(options);
}

std::string long_log(int jobs) {
  std::string log;
  for (int id = 0; id < jobs; ++id) {
    log += swf_line(std::to_string(id), std::to_string(id), "2", "64") + "\n";
  }
  return log;
}

TEST(ReplayCommand, CheapCompactionShortensWaitsAndDearCompactionLengthensThem) {
  const auto wait = [](const std::string& compaction, const std::string& suspend_cycles) {
    return replay_example({"--topology", "cube:6", "--compaction", compaction, "--bytes", "1KB",
                           "--preset", "ipsc2", "--set", "node.suspend_cycles=" + suspend_cycles})
        .at("wait")
        .at("mean")
        .get<double>();
  };
  EXPECT_LT(wait("concurrent", "0"), wait("none", "0"));
  EXPECT_GT(wait("concurrent", "1e10"), wait("none", "0"));
}

TEST(ReplayCommand, CountsWhatNeverRanAndTakesTheSizeOfANode) {
  const ScratchFolder scratch;
  const std::string log =
      scratch.write("log.swf", "; MaxNodes: 4\n; MaxProcs: 16\n" + swf_line("1", "0", "30", "8") +
                                   "\n" + swf_line("1", "0", "30", "8", "8", "3") + "\n" +
                                   swf_line("2", "1", "0", "-1", "16", "5") + "\n" +
                                   swf_line("3", "2", "30", "7"));
  const auto result = json_of_words({"replay", log, "--topology", "cube:2"});
  EXPECT_EQ(result.at("jobs"), 2);
  EXPECT_EQ(result.at("wait").at("max"), 0);
  EXPECT_EQ(result.at("skipped_by_cause").at("cancelled"), 1);
  EXPECT_EQ(result.at("skipped_by_cause").at("partial"), 1);
  EXPECT_EQ(json_of_words({"replay", log, "--topology", "cube:2", "--procs-per-node", "2"})
                .at("wait")
                .at("max"),
            28);
}

TEST(ReplayCommand, MorePathsMakeCompactionsShorter) {
  const auto cycles = [](const std::string& compaction, const std::string& strategy) {
    return replay_example({"--topology", "cube:6", "--compaction", compaction, "--strategy",
                           strategy, "--bytes", "4KB"})
        .at("compaction_cycles")
        .get<double>();
  };
  EXPECT_LT(2 * cycles("serial", "multipath"), cycles("serial", "single"));
  EXPECT_LT(cycles("concurrent", "multipath"), cycles("serial", "multipath"));
}

TEST(ReplayCommand, VerifiesEveryMovedByteOnABanyanHypercube) {
  const nlohmann::json result =
      replay_example({"--topology", "bh:4,4,2", "--compaction", "concurrent", "--bytes", "200"});
  EXPECT_GT(result.at("compactions"), 0);
  EXPECT_EQ(result.at("bytes_verified"), 200 * result.at("nodes_moved").get<int>());
  EXPECT_EQ(result.at("blocked_cycles"), 0);
}

TEST(ReplayCommand, DividesSubmitTimesAndWritesTheSchedule) {
  const ScratchFolder folder;
  const std::string log = folder.write("log.swf", long_log(2) + swf_line("2", "9", "1", "65"));
  const nlohmann::json result = json_of_words({"replay", log, "--topology", "cube:6", "--speedup",
                                               "4", "--jobs-csv", folder.path("jobs.csv")});
  EXPECT_EQ(result.at("jobs"), 2);
  EXPECT_EQ(result.at("skipped"), 1);
  EXPECT_EQ(result.at("skipped_by_cause").at("too_large"), 1);
  EXPECT_EQ(result.at("wait").at("max"), 1.75);
  EXPECT_THAT(folder.read("jobs.csv"),
              testing::EndsWith("1,log,0.25,64,2,1,2,2,4,1.75,3.75,1.875,0-63,0\n"));
}

// Job i starts at 2i, so the queue grows to half the log.
TEST(ReplayCommand, ReplaysALogOf200000Jobs) {
  const ScratchFolder folder;
  const nlohmann::json result =
      json_of_words({"replay", folder.write("log.swf", long_log(200'000)), "--topology", "cube:6"});
  EXPECT_EQ(result.at("jobs"), 200'000);
  EXPECT_EQ(result.at("wait").at("max"), 199'999);
}

TEST(ReplayCommand, ReadsAGzippedLogButNotATruncatedOne) {
  const ScratchFolder folder;
  const std::string plain = folder.write("log.swf", long_log(5000));
  ASSERT_EQ(Process({"gzip", plain}, folder.path("")).wait().status, 0);
  const std::vector<std::string> arguments = {"replay", plain + ".gz", "--topology", "cube:6"};
  EXPECT_EQ(json_of_words(arguments).at("jobs"), 5000);

  std::filesystem::resize_file(plain + ".gz", std::filesystem::file_size(plain + ".gz") - 1);
  expect_refusal(run_flitcube(arguments), "log.swf.gz");
}

TEST(ReplayCommand, LeavesAnOldScheduleAloneWhenTheLogIsMalformed) {
  const ScratchFolder folder;
  expect_refusal(run_flitcube({"replay", folder.write("log.swf", long_log(2) + "2 5"), "--topology",
                               "cube:6", "--jobs-csv", folder.write("jobs.csv", "old")}),
                 "log.swf:3:");
  EXPECT_EQ(folder.read("jobs.csv"), "old");
}

TEST(FragmentationCommand, GivesEachRunAsIfAloneAndTheirMean) {
  std::vector<std::string> arguments = {"fragmentation", "--topology", "bh:3,4,2",  "--jobs",
                                        "2000",          "--sizes",    "uniform:16"};
  const double alone = json_of_words(arguments).at("total");
  arguments.insert(arguments.end(), {"--sizes", "exponential:4"});
  const nlohmann::json both = json_of_words(arguments);
  EXPECT_EQ(both.at("runs").at(0).at("total"), alone);
  EXPECT_DOUBLE_EQ(both.at("total"), (alone + both.at("runs").at(1).at("total").get<double>()) / 2);
  EXPECT_GT(both.at("ci95").at("total"), 0);
}

}  // namespace
}  // namespace flitcube
