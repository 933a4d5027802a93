#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/commands.h"

namespace flitcube {
namespace {

// Of a run that has no notice to give.
nlohmann::json quiet_json_of(const std::string& line) {
  const ProgramResult result = run_line(line + " --json");
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_EQ(result.err, "");
  return nlohmann::json::parse(result.out);
}

TEST(PathsCommand, ListsTheNodesVisited) {
  const nlohmann::json moves = quiet_json_of("paths --from 10*1 --to 0X00")["moves"];
  ASSERT_EQ(moves.size(), 2);
  EXPECT_EQ(moves[1]["from"], 11);
  EXPECT_EQ(moves[1]["to"], 0);
  EXPECT_EQ(moves[1]["paths"].dump(), "[[11,3,1,0],[11,10,2,0],[11,15,7,6,4,0]]");
}

TEST(VerifyCommand, PassesEveryPairOfTheFiveCube) {
  const nlohmann::json result = quiet_json_of("verify --topology cube:5");
  EXPECT_EQ(result["pairs"], 15'282);
  EXPECT_EQ(result["paths"], 150'080);
  EXPECT_EQ(result["failures"], 0);
  EXPECT_EQ(result["blocked_cycles"], 0);
}

TEST(VerifyCommand, SamplesTheSixteenCube) {
  const nlohmann::json result = quiet_json_of("verify --topology cube:16 --sample 10");
  EXPECT_EQ(result["pairs"], 10);
  EXPECT_EQ(result["failures"], 0);
}

TEST(MigrateCommand, MovesAHundredKilobytesInThirtySixMillisecondsOnTheIpsc2) {
  const nlohmann::json result =
      quiet_json_of("migrate --from 000 --to 111 --strategy single --bytes 100KB --preset ipsc2");
  EXPECT_NEAR(result["seconds"], 0.036, 0.0002);
}

TEST(MigrateCommand, ComparesAllStrategies) {
  const nlohmann::json runs =
      quiet_json_of("migrate --from 0000xx --to 0xx100 --compare")["strategies"];
  ASSERT_EQ(runs.size(), 4);
  EXPECT_EQ(runs[2]["strategy"], "ecube");
  EXPECT_GT(runs[2]["blocked_cycles"], 0);
  EXPECT_EQ(runs[0]["paths"], 16);
  EXPECT_EQ(runs[0]["bytes_verified"], 4 * 65536);
}

TEST(MigrateCommand, ReportsSuspendingAndResumingApart) {
  const nlohmann::json result = quiet_json_of(
      "migrate --from 0 --to 1 --bytes 4 --set node.suspend_cycles=100 --set "
      "node.resume_cycles=20");
  EXPECT_EQ(result["phases"].dump(), R"({"migrate":7,"plan":0,"resume":20,"suspend":100})");
  EXPECT_EQ(result["cycles"], 127);
}

TEST(MigrateCommand, ReturnsAFileOfAnySizeUnchanged) {
  const ScratchFolder folder;
  for (const std::size_t size : {0, 1, 5, 1001}) {
    std::string content(size, '\0');
    for (std::size_t byte = 0; byte < size; ++byte) content[byte] = static_cast<char>(byte * 7 + 1);
    quiet_json_of("migrate --from 00xx --to xx00 --image " + folder.write("in", content) +
                  " --output " + folder.path("out"));
    EXPECT_EQ(folder.read("out"), content);
  }
}

TEST(MoveCommands, RefuseAnImageTooLargeForTheJobByItsSize) {
  const ScratchFolder folder;
  const std::string sparse = folder.write("in", "");
  std::filesystem::resize_file(sparse, (std::uint64_t{1} << 30) + 1);
  EXPECT_THAT(run_flitcube({"migrate", "--from", "0", "--to", "1", "--image", sparse}).err,
              testing::HasSubstr("limit of 1073741824 bytes"));
}

TEST(MoveCommands, NameTheCauseOfBadInput) {
  for (const auto& [line, cause] : std::vector<std::pair<std::string, std::string>>{
           {"migrate --from 0x --to 11", "0*"},
           {"migrate --from 0x --to 1x1", "--to"},
           {"migrate --from 0q --to 1x", "--from"},
           {"migrate --from 0xx --to 1xx --image /dev/zero",
            "limit of 67108864 bytes for a device"},
           {"migrate --from 0 --to 1 --bytes 2GiB", "--bytes"},
           {"migrate --from 0xxxxxxxx --to 1xxxxxxxx --bytes 1GiB", "limit is 4 GiB"},
           {"migrate --from 0 --to 1 --strategy multipth", "multipath"},
           {"migrate --from 0 --to 1 --compare --strategy single", "--compare"},
           {"migrate --from 0 --to 1 --set router.switching=cut-through --set "
            "router.buffer_flits=2",
            "raise router.buffer_flits to 3"},
           {"paths --from 00000000000000000 --to 11111111111111111", "16"},
           {"verify --topology cube:9", "--sample"}}) {
    expect_refusal(run_line(line), cause);
  }
}

}  // namespace
}  // namespace flitcube
