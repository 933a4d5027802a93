// Moves among other jobs, and on links that die, as a user asks for them.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "sw/base/text.h"
#include "tests/support/commands.h"

namespace flitcube {
namespace {

class BusyMoves : public testing::Test {
 protected:
  static std::string compact(const std::string& example) {
    return "compact --layout " + source_path("examples/layouts/" + example + ".csv") + " ";
  }

  std::string layout(const std::string& rows) const {
    return "compact --layout " + folder_.write("layout.csv", "job,partition,traffic\n" + rows) +
           " ";
  }

  ScratchFolder folder_;
};

TEST_F(BusyMoves, APacedCompactionLeavesEveryOtherJobNearItsOwnLatency) {
  const auto costs =
      json_of_line(compact("nasa-busy-waiting-64") +
                   "--background uniform:0.3 --set router.vcs=2 --pace 0.25")["background"];
  unsigned moved = 0;
  double added_delay = 0;
  for (const auto& job : costs["jobs"]) {
    added_delay += job["added_delay"].get<double>();
    moved += job["moved"] ? 1 : 0;
    EXPECT_EQ(job["stood_still"] > 0, job["moved"]);
    if (job["packets"] == 0) continue;
    EXPECT_LE(job["latency"]["mean"], 1.25 * job["latency_alone"]["mean"].get<double>());
  }
  EXPECT_EQ(moved, 2);
  EXPECT_EQ(costs["added_delay"], added_delay);
  EXPECT_EQ(costs["lost_packets"], 0);
}

TEST_F(BusyMoves, APaceOrASecondVirtualChannelBoundsTheHarm) {
  const std::string line = compact("synthetic-10-cube") + "--bytes 8KiB --background uniform:0.1";
  const auto harm = [&](const std::string& more) {
    return json_of_line(line + more)["background"]["added_delay"].get<double>();
  };
  const double unbounded = harm("");
  EXPECT_GT(unbounded, 10 * harm(" --pace 0.25"));
  EXPECT_GT(unbounded, 10 * harm(" --set router.vcs=2"));
}

TEST_F(BusyMoves, ManyConcurrentMovesAmongBusyJobsDoNotDeadlock) {
  for (const char* more : {"", "--set router.vcs=2", "--reliable"}) {
    const auto result = json_of_line(compact("synthetic-10-cube") +
                                     "--bytes 1KiB --background uniform:0.2 " + more);
    EXPECT_EQ(result["schedule"], "concurrent");
    EXPECT_GT(result["bytes_verified"], 0);
  }
}

TEST_F(BusyMoves, EachJobSendsItsOwnTrafficAndAMovedOneResumes) {
  const std::string line =
      layout("stays,00xx,bitcomp:0.4\nquiet,010x,none\nmoves,111x,\n") + "--bytes 4KiB ";
  const auto jobs = json_of_line(line + "--background neighbor:0.5")["background"]["jobs"];
  EXPECT_GT(jobs[0]["packets"], 0);
  EXPECT_EQ(jobs[1]["packets"], 0);
  EXPECT_EQ(jobs[2]["moved"], true);

  // Its new place is 011x, and nothing else uses the link between those two nodes.
  const auto flits_in_new_place = [&](const std::string& more) {
    json_of_line(line + "--strategy ecube --channels-csv " + folder_.path("channels.csv") + more);
    const std::string table = folder_.read("channels.csv");
    const std::string row = table.substr(table.find("\n6,7,") + 1);
    return std::stoi(std::string(split(row.substr(0, row.find('\n')), ",")[6]));
  };
  EXPECT_EQ(flits_in_new_place(""), 0);
  EXPECT_GT(flits_in_new_place(" --background neighbor:0.9"), 0);
}

TEST_F(BusyMoves, TakeTheSameCyclesOnEveryEngine) {
  const std::string line = layout("a,00xx,uniform:0.3\nb,010x,\nc,111x,uniform:0.5\n") +
                           "--bytes 1KiB --pace 0.5 --fail-link 14-6@30 --engine ";
  const auto fast = json_of_line(line + "fast");
  const auto both = json_of_line(line + "cosim");
  EXPECT_GT(fast["bytes_resent"], 0);
  EXPECT_EQ(fast["cycles"], both["cycles"]);
  EXPECT_EQ(fast["background"], both["background"]);
}

TEST_F(BusyMoves, APacedMigrationCannotDeadlockWithTrafficOnOneVirtualChannel) {
  const auto costs = json_of_line(
      "migrate --from 000xxx --to 1xxx11 --bytes 8KiB --background uniform:0.1 --pace 0.1")
      ["background"];
  EXPECT_LT(costs["latency"]["mean"], 1.5 * costs["latency_alone"]["mean"].get<double>());
  EXPECT_GT(costs["added_delay"], 0);
}

TEST_F(BusyMoves, AMoveThatLosesALinkIsReplannedForTheTraffic) {
  const auto costs = json_of_line(
      "migrate --from 100101 --to 010011 --fail-link 28-24 --bytes 1KiB --background hotspot:0.5")
      ["background"];
  EXPECT_GT(costs["packets"], 0);
  EXPECT_GT(costs["added_delay"], -1000);
}

TEST_F(BusyMoves, AMoveCannotDeadlockWithTrafficThatSharesItsVirtualChannel) {
  for (const char* more :
       {"", "--routing valiant --set router.vcs=2", "--routing ugal --set router.vcs=2"}) {
    const auto result = json_of_line(
        std::string(
            "migrate --from 000x --to 1x11 --bytes 2KiB --background uniform:0.9 --compare ") +
        more);
    EXPECT_EQ(result["bytes_verified"], 4096);
  }
}

TEST_F(BusyMoves, TrafficDoesNotWaitForAPacketThatIsLost) {
  const auto result = json_of_line(
      "migrate --from 000 --to 011 --bytes 1 --background uniform:0.1 --set router.vcs=2 "
      "--fail-link 0-1@5");
  EXPECT_LT(result["flit_hops"], 1200);
  EXPECT_TRUE(result["background"].contains("lost_packets"));
  EXPECT_GT(
      json_of_line(
          "migrate --from 000 --to 011 --bytes 4KiB --background uniform:0.5 --fail-link 4-5@5")
          ["background"]["lost_packets"],
      0);
}

// Sent in full, the jobs' packets would be 3 million.
TEST_F(BusyMoves, JobsThatOverloadTheirLinksKeepABoundedBacklog) {
  const auto result = json_of_line(layout("a,1110,\nb,10xx,\nc,0111,\nd,001x,\n") +
                                   "--bytes 6400KiB --background uniform:8");
  const double flits_offered =
      result["background"]["offered"].get<double>() * 6 * result["cycles"].get<double>();
  EXPECT_GT(flits_offered / 8, 2'000'000);
  EXPECT_LT(result["background"]["packets"], flits_offered / 8 * 0.6);
}

TEST_F(BusyMoves, ALinkThatDiesMakesAMoveReliable) {
  const auto result =
      json_of_line("migrate --from 000x --to 111x --bytes 8KiB --fail-link 0-2@200");
  EXPECT_EQ(result["reliable"], true);
  EXPECT_EQ(result["bytes_verified"], 16384);
  EXPECT_GT(result["bytes_resent"], 0);
  EXPECT_GT(result["reliable_cost"]["ratio"], 1);
  EXPECT_GT(result["cycles"], result["reliable_cost"]["cycles_healthy"]);
  EXPECT_THAT(json_of_line("migrate --from 0 --to 1 --fail-link 0-1@200", {}, 1)["failed_checks"][0]
                  .get<std::string>(),
              testing::HasSubstr("still holds its image: dead links have cut the network"));
}

TEST_F(BusyMoves, AMoveOverASlowLinkSurvivesEachLink) {
  const std::string move = "migrate --from 0x0 --to 11x --bytes 4KiB --links " +
                           folder_.write("links.csv", "a,b,cycles_per_flit\n0,4,8\n");
  unsigned with_detours = 0;
  for (const char* link :
       {"0-1", "0-2", "0-4", "1-3", "1-5", "2-3", "2-6", "3-7", "4-5", "4-6", "5-7", "6-7"}) {
    const auto result = json_of_line(move + " --fail-link " + link + "@10");
    EXPECT_EQ(result["bytes_verified"], 8192) << link;
    with_detours += result["detours"] > 0 ? 1 : 0;
  }
  EXPECT_EQ(with_detours, 6);
}

TEST_F(BusyMoves, ACompactionSurvivesTheOnlyPathOfANode) {
  const std::string compact = "compact --bytes 1000 --layout ";
  const auto on_one_port = json_of_line(
      compact + folder_.write("four.csv", "job,partition\na,1110\nb,10**\nc,0111\nd,001*\n") +
      " --set router.ports=one --fail-link 7-15@1");
  EXPECT_GT(on_one_port["detours"], 0);
  const auto small_images = json_of_line(
      compact +
      folder_.write("small.csv", "job,partition,bytes\na,1110,50\nb,10**,\nc,0111,\nd,001*,50\n") +
      " --fail-link 2-10@1");
  EXPECT_GT(small_images["detours"], 0);
}

TEST_F(BusyMoves, ALongLinkLowersNoBound) {
  const std::string links = " --links " + folder_.write("links.csv", "a,b,cycles\n0,1,12\n");
  for (const std::string& move : {std::string("migrate --from 111 --to 101 --bytes 100"),
                                  layout("a,111,\nb,00x,\nc,100,\n") + "--bytes 100"}) {
    const auto unequal = json_of_line(move + links);
    EXPECT_GT(unequal["bound_cycles"], 0) << move;
    EXPECT_EQ(unequal["bound_cycles"], json_of_line(move)["bound_cycles"]) << move;
    EXPECT_LE(unequal["bound_cycles"], unequal["cycles"]) << move;
  }
}

TEST_F(BusyMoves, RefuseBadInputByItsCause) {
  expect_refusal(run_line("migrate --from 00 --to 11 --fail-link 0-3@5"),
                 "no working link from 0 to 3");
  expect_refusal(run_line("migrate --from 00 --to 11 --fail-link 0-1@soon"),
                 "the cycle of --fail-link");
  expect_refusal(run_line("traffic --topology cube:2 --fail-link 0-1@5"),
                 "only migrate and compact");
  expect_refusal(run_line("migrate --from 00 --to 11 --pace 0"), "--pace");
  expect_refusal(run_line(layout("")), "layout.csv lists no jobs");
  expect_refusal(run_line(layout("a,00x,uniform\n")),
                 "layout.csv:2: traffic is 'uniform'; it must be PATTERN:RATE");
  expect_refusal(run_line(layout("a,00x,\nb,111,unifrom:0.1\n")),
                 "layout.csv:3: the traffic of job 'b'");
  expect_refusal(run_line(layout("a,00x,\n") + "--background hotspot:5:0.1:0.1"),
                 "--background of job 'a'");
}

}  // namespace
}  // namespace flitcube
